//! The standard library, as the interpreter runs it.

use std::io::{self, BufRead};

use super::Ending;
use super::eval::{Eval, Machine, fail};
use super::heap::Value;
use crate::semant::Builtin;
use crate::syntax::ast::Exp;

impl Machine<'_, '_> {
    /// Runs the call `exp`. Arguments that the function does not take have no value.
    #[inline(never)] // Its locals would swell every level of the interpreter's recursion.
    pub(super) fn library(&mut self, exp: &Exp, builtin: Builtin, [a, b, c]: [Value; 3]) -> Eval {
        let heap = &self.heap;
        Ok(match builtin {
            Builtin::Print | Builtin::Printi => self.print(a, b"")?,
            Builtin::Printline | Builtin::Printiline => self.print(a, b"\n")?,
            Builtin::PrintErr => {
                self.streams.output.flush()?;
                self.streams.errors.write_all(heap.bytes(a))?;
                self.spend(heap.bytes(a).len() / size_of::<Value>())?;
                Value::Unit
            }
            Builtin::Flush => self.streams.output.flush().map(|()| Value::Unit)?,
            Builtin::Getchar => {
                let byte = self.read_byte()?;
                self.new_string(Vec::from_iter(byte))?
            }
            Builtin::Getline => {
                let line = self.read_line()?;
                self.new_string(line)?
            }
            Builtin::Ord => Value::Int(heap.bytes(a).first().map_or(-1, |&byte| byte.into())),
            Builtin::Chr => match u8::try_from(a.int()) {
                Ok(byte) => self.new_string(vec![byte])?,
                Err(_) => return fail(exp, format_args!("chr out of range: {}", a.int())),
            },
            Builtin::Size => Value::Int(heap.bytes(a).len() as i32),
            Builtin::Concat => {
                let length = heap.bytes(a).len() + heap.bytes(b).len();
                i32::try_from(length).map_err(|_| Ending::OutOfMemory)?;
                self.reserve(length)?;
                self.heap.new_string([self.heap.bytes(a), self.heap.bytes(b)].concat())
            }
            Builtin::Substring => match substring(heap.bytes(a), b.int(), c.int()) {
                Some(part) => self.new_string(part.to_vec())?,
                None => return fail(exp, format_args!("substring out of range")),
            },
            Builtin::Not => Value::Int((a.int() == 0).into()),
            Builtin::Exit => return Err(Ending::Exit(a.int() as u8).into()),
            Builtin::Strcmp => Value::Int(heap.bytes(a).cmp(heap.bytes(b)) as i32),
            Builtin::Streq => Value::Int((heap.bytes(a) == heap.bytes(b)).into()),
        })
    }

    fn print(&mut self, value: Value, end: &[u8]) -> Eval {
        let mut digits = itoa::Buffer::new();
        let text = match value {
            Value::Int(int) => digits.format(int).as_bytes(),
            string => self.heap.bytes(string),
        };
        self.streams.output.write_all(text)?;
        self.streams.output.write_all(end)?;
        self.spend(text.len() / size_of::<Value>())?;
        Ok(Value::Unit)
    }

    fn read_byte(&mut self) -> io::Result<Option<u8>> {
        let input = &mut self.streams.input;
        if input.buffer().is_empty() {
            self.streams.output.flush()?;
        }
        let byte = input.fill_buf()?.first().copied();
        input.consume(byte.iter().len());
        Ok(byte)
    }

    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        while let Some(byte) = self.read_byte()? {
            if byte == b'\n' {
                line.pop_if(|last| *last == b'\r');
                break;
            }
            line.push(byte);
        }
        Ok(line)
    }
}

fn substring(string: &[u8], first: i32, length: i32) -> Option<&[u8]> {
    string.get(usize::try_from(first).ok()?..)?.get(..usize::try_from(length).ok()?)
}
