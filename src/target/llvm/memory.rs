//! Loads and stores, and what `runtime/tiger.h` has compiled code do in line: allocation, the write
//! barrier, and reading or writing one byte.

use super::function::{Label, Writer, emit, step};
use super::syntax::{Type, Value, facts, node};
use crate::codegen::State;
use crate::ir::{ELEMENTS_OFFSET, Name, RecordId, Temp, Width};
use crate::tac::{Address, Operand};

/// `TIGER_WATCHED`.
const WATCHED: i32 = 2;

impl<'a> Writer<'a> {
    pub fn load(&mut self, dst: Option<Temp>, address: Address) -> Value<'a> {
        let (slot, facts) = (self.slot(address), facts(address.place));
        let ty = Type::from(self.module.globals.width(address.place));
        if ty != Type::Byte {
            return self.assign(dst, format_args!("load {ty}, {ty}* {slot}{facts}"));
        }
        let byte = step!(self, "load i8, i8* {slot}{facts}");
        self.assign(dst, format_args!("zext i8 {byte} to i32"))
    }

    pub fn store(&mut self, address: Address, operand: Operand) {
        let globals = self.module.globals;
        let (slot, width) = (self.slot(address), globals.width(address.place));
        let mut value = self.value(operand, width.kind());
        if width == Width::Byte {
            value = step!(self, "trunc i32 {value} to i8");
        }
        let ty = Type::from(width);
        emit!(self, "store {ty} {value}, {ty}* {slot}{}", facts(address.place));
        if address.needs_barrier(operand, globals) {
            self.barrier(self.pointer(address.base), slot);
        }
    }

    /// An address, as a pointer to the type that its place holds.
    fn slot(&mut self, Address { base, index, offset, place }: Address) -> Value<'a> {
        let globals = self.module.globals;
        if let Operand::Name(Name::Static(variable)) = base {
            return Value::Static(variable, globals);
        }
        let (base, ty) = (self.pointer(base), Type::from(globals.width(place)));
        if index == Operand::Const(0) {
            return self.field(base, offset, ty);
        }
        // With `a[i + 5]` folded into the offset, the first step alone may leave the array.
        let checks = !self.module.options.unchecked;
        let bounds = if checks && offset == ELEMENTS_OFFSET { "inbounds " } else { "" };
        let start = step!(self, "getelementptr {bounds}i8, i8* {base}, i32 {offset}");
        let (elements, index) = (self.cast(start, ty), self.int(index));
        let index = step!(self, "{} i32 {index} to i64", if checks { "zext" } else { "sext" });
        step!(self, "getelementptr {bounds}{ty}, {ty}* {elements}, i64 {index}")
    }

    fn field(&mut self, base: Value<'a>, offset: i32, ty: Type) -> Value<'a> {
        let bounds = if self.module.options.unchecked { "" } else { "inbounds " };
        let address = match offset {
            0 => base,
            _ => step!(self, "getelementptr {bounds}i8, i8* {base}, i32 {offset}"),
        };
        self.cast(address, ty)
    }

    fn cast(&mut self, address: Value<'a>, ty: Type) -> Value<'a> {
        if ty == Type::Byte { address } else { step!(self, "bitcast i8* {address} to {ty}*") }
    }

    fn barrier(&mut self, object: Value<'a>, slot: Value<'a>) {
        let header = self.cast(object, Type::Int);
        let header = step!(self, "load i32, i32* {header}{}", node::HEADER);
        let bit = step!(self, "and i32 {header}, {WATCHED}");
        let watched = step!(self, "icmp ne i32 {bit}, 0");
        let [remember, done] = self.labels(["remember", "done"]);
        emit!(self, "br i1 {watched}, label %{remember}, label %{done}{}", node::UNLIKELY);
        self.start(remember);
        emit!(self, "call void @tiger_remember(i8* {object}, i8** {slot})");
        self.join(done);
    }

    pub fn new_record(&mut self, dst: Option<Temp>, id: RecordId, fields: &[Operand]) -> Value<'a> {
        let globals = self.module.globals;
        let record = &globals.records[id];
        let (next, limit) = (self.state(State::HeapNext), self.state(State::HeapLimit));
        let end = step!(self, "getelementptr i8, i8* {next}, i32 {}", record.size);
        let fits = step!(self, "icmp ule i8* {end}, {limit}");
        let [fast, slow, done] = self.fast_path(fits);
        emit!(self, "store i8* {end}, i8** {}{}", Value::State(State::HeapNext), node::STATE);
        emit!(self, "br label %{done}");
        self.start(slow);
        let fresh = step!(self, "call i8* @tiger_allocate(i64 {})", record.size);
        self.join(done);
        let object =
            self.assign(dst, format_args!("phi i8* [ {next}, %{fast} ], [ {fresh}, %{slow} ]"));

        let header = self.cast(object, Type::Int);
        emit!(self, "store i32 {}, i32* {header}{}", record.header, node::HEADER);
        for (&(place, offset), &field) in record.fields.iter().zip(fields) {
            let kind = globals.width(place).kind();
            let (ty, value) = (Type::from(kind), self.value(field, kind));
            let slot = self.field(object, offset, ty);
            emit!(self, "store {ty} {value}, {ty}* {slot}{}", facts(place));
        }
        object
    }

    pub fn put_byte(&mut self, code: Value<'a>) -> Value<'a> {
        let (next, [_, slow, done]) = self.buffer(State::OutputNext, State::OutputLimit);
        let byte = step!(self, "trunc i32 {code} to i8");
        let after = step!(self, "getelementptr i8, i8* {next}, i32 1");
        // Volatile, because a signal or a stack overflow may flush the buffer at any moment.
        emit!(self, "store volatile i8 {byte}, i8* {next}{}", node::BUFFER);
        emit!(
            self,
            "store volatile i8* {after}, i8** {}{}",
            Value::State(State::OutputNext),
            node::STATE
        );
        emit!(self, "br label %{done}");
        self.start(slow);
        emit!(self, "call void @tiger_put_byte(i32 {code}){}", node::STREAMS);
        self.join(done);
        Value::Nil
    }

    pub fn get_byte(&mut self, dst: Option<Temp>) -> Value<'a> {
        let (next, [fast, slow, done]) = self.buffer(State::InputNext, State::InputLimit);
        let byte = step!(self, "load i8, i8* {next}{}", node::BUFFER);
        let code = step!(self, "zext i8 {byte} to i32");
        let after = step!(self, "getelementptr i8, i8* {next}, i32 1");
        emit!(self, "store i8* {after}, i8** {}{}", Value::State(State::InputNext), node::STATE);
        emit!(self, "br label %{done}");
        self.start(slow);
        let read = step!(self, "call i32 @tiger_get_byte(){}", node::STREAMS);
        self.join(done);
        self.assign(dst, format_args!("phi i32 [ {code}, %{fast} ], [ {read}, %{slow} ]"))
    }

    fn state(&mut self, field: State) -> Value<'a> {
        step!(self, "load i8*, i8** {}{}", Value::State(field), node::STATE)
    }

    /// Starts the path on which a buffer has a next byte, and gives its address.
    fn buffer(&mut self, next: State, limit: State) -> (Value<'a>, [Label; 3]) {
        let (next, limit) = (self.state(next), self.state(limit));
        let room = step!(self, "icmp ult i8* {next}, {limit}");
        (next, self.fast_path(room))
    }

    /// Starts the path on which `test` holds. Gives its label, the other path's, and their join's.
    fn fast_path(&mut self, test: Value<'a>) -> [Label; 3] {
        let [fast, slow, done] = self.labels(["fast", "slow", "done"]);
        emit!(self, "br i1 {test}, label %{fast}, label %{slow}{}", node::LIKELY);
        self.start(fast);
        [fast, slow, done]
    }

    /// Goes on to a new block.
    pub fn join(&mut self, label: Label) {
        emit!(self, "br label %{label}");
        self.start(label);
    }
}
