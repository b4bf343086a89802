//! The interpreter's values, and a mark-and-sweep heap (chapter 13) for those that need one.

use cranelift_entity::{EntitySet, PrimaryMap};

use crate::support::id;

id!(
    /// A string, a record or an array.
    ObjectId, "object"
);

/// Equality is identity, which is right for everything but strings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Value {
    #[default]
    Unit,
    Nil,
    Int(i32),
    String(ObjectId),
    /// A record or an array.
    Cells(ObjectId),
}

impl Value {
    pub fn int(self) -> i32 {
        match self {
            Self::Int(int) => int,
            _ => unreachable!("the type checker let {self:?} pass for an int"),
        }
    }

    fn object(self) -> Option<ObjectId> {
        match self {
            Self::String(object) | Self::Cells(object) => Some(object),
            _ => None,
        }
    }
}

/// A string has only bytes, a record or an array only cells.
#[derive(Default)]
struct Object {
    bytes: Box<[u8]>,
    cells: Box<[Value]>,
}

/// No collection happens before this many bytes are in use.
const FIRST_COLLECTION: usize = 1 << 20;

#[derive(Default)]
pub struct Heap {
    objects: PrimaryMap<ObjectId, Object>,
    free: Vec<ObjectId>,
    used: usize,
    next_collection: usize,
}

impl Heap {
    /// Makes room for an object with `bytes` of content, keeping all that `roots` reach. Tells
    /// whether it fits under the limit.
    pub fn reserve(
        &mut self,
        bytes: usize,
        limit: usize,
        roots: impl Iterator<Item = Value>,
    ) -> bool {
        let size = size_of::<Object>() + bytes;
        if self.used + size > self.next_collection.max(FIRST_COLLECTION).min(limit) {
            self.collect(roots.collect());
        }
        self.used += size;
        self.used <= limit
    }

    pub fn new_string(&mut self, bytes: Vec<u8>) -> Value {
        Value::String(self.add(Object { bytes: bytes.into(), ..Object::default() }))
    }

    pub fn new_cells(&mut self, cells: Vec<Value>) -> Value {
        Value::Cells(self.add(Object { cells: cells.into(), ..Object::default() }))
    }

    pub fn bytes(&self, string: Value) -> &[u8] {
        &self.objects[string.object().expect("a string is an object")].bytes
    }

    pub fn cells(&mut self, object: Value) -> &mut [Value] {
        &mut self.objects[object.object().expect("nil was ruled out")].cells
    }

    fn add(&mut self, object: Object) -> ObjectId {
        let Some(id) = self.free.pop() else { return self.objects.push(object) };
        self.objects[id] = object;
        id
    }

    fn collect(&mut self, roots: Vec<Value>) {
        let mut marked = EntitySet::new();
        let mut waiting: Vec<ObjectId> = roots.iter().filter_map(|root| root.object()).collect();
        while let Some(id) = waiting.pop() {
            if marked.insert(id) {
                waiting.extend(self.objects[id].cells.iter().filter_map(|cell| cell.object()));
            }
        }
        self.used = 0;
        self.free.clear();
        for (id, object) in self.objects.iter_mut() {
            if marked.contains(id) {
                self.used += size_of::<Object>() + object.bytes.len() + size_of_val(&*object.cells);
            } else {
                *object = Object::default();
                self.free.push(id);
            }
        }
        // Allocating as much as this collection visited pays for the next.
        let visited = self.used + size_of_val(&*roots) + self.free.len() * size_of::<Value>();
        self.next_collection = self.used + visited;
    }
}
