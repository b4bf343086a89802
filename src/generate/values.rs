//! Values of any type, the places that hold them, and the strings, records and arrays among them.

use super::context::{Choice, Generator, block, let_in};
use super::integers::literal;
use super::types::Ty;

/// Every string that is stored stays short: `cut` trims those that could grow.
const STRINGS: &[Choice] = &[
    (3, |g, _| Some(g.string_literal())),
    (3, |g, depth| Some(format!("chr({})", g.character(depth)))),
    (3, |g, depth| {
        let (a, b) = (g.value(Ty::String, depth), g.value(Ty::String, depth));
        Some(format!("cut(concat({a}, {b}))"))
    }),
    (3, Generator::substring),
    (3, |g, _| {
        g.needs_effects().and(g.needs_extensions()).filter(|()| g.reads_input)?;
        Some(g.pick(&["getchar()", "getchar()", "cut(getline())"]).to_owned())
    }),
];

impl Generator {
    pub fn value(&mut self, ty: Ty, depth: u32) -> String {
        match ty {
            Ty::Int => return self.int(depth),
            Ty::Byte => return self.byte(depth),
            Ty::NearByte if self.portable || self.chance(85) => return self.byte(depth),
            Ty::NearByte => return self.pick(&["256", "(-1)", "ord(\"\")", "(zero - 128)"]).into(),
            _ => self.spend(3),
        }
        let found = match self.between(0, 9) {
            0..6 => self.place(ty, depth),
            6 | 7 if depth > 0 => self.compound(ty, depth - 1),
            _ => None,
        };
        found.unwrap_or_else(|| self.construct(ty, depth))
    }

    /// A new string, record or array.
    pub fn construct(&mut self, ty: Ty, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match ty {
            Ty::Record(record) => {
                let next = self.link(record, depth);
                self.record(record, &next, inner)
            }
            Ty::Array(array) => {
                let array_type = self.types.arrays[array];
                self.spend(array_type.length);
                let size = match self.between(0, 5) {
                    _ if self.risk(2) => format!("zero - {}", self.between(1, 2)),
                    0 => format!("length{array} + {}", self.between(1, 3)),
                    _ => self.length(array),
                };
                format!("({}[{size}] of {})", ty.name(), self.value(array_type.element, inner))
            }
            Ty::String if depth == 0 => self.string_literal(),
            Ty::String => self.choose(STRINGS, inner),
            _ => self.value(ty, depth),
        }
    }

    pub fn record(&mut self, record: usize, next: &str, depth: u32) -> String {
        let fields = self.types.records[record].clone().into_iter().enumerate();
        let fields: String =
            fields.map(|(number, ty)| format!("f{number} = {}, ", self.value(ty, depth))).collect();
        format!("record{record} {{{fields}next = {next}}}")
    }

    /// A record or nil, for a `next` field.
    pub fn link(&mut self, record: usize, depth: u32) -> String {
        let ty = Ty::Record(record);
        let link = match self.between(0, 5) {
            0 if depth > 0 => Some(self.value(ty, depth - 1)),
            1 | 2 => self.place(ty, 0),
            3 => self.place(ty, 0).map(|place| place + ".next"),
            _ => None,
        };
        link.unwrap_or_else(|| "nil".to_owned())
    }

    /// A value made by a form that works for every type: a call, a conditional, or statements first.
    pub fn compound(&mut self, ty: Ty, depth: u32) -> Option<String> {
        self.scoped(|this| {
            // The book does not say in which order operands are evaluated.
            if this.portable {
                this.forbid_effects();
            }
            Some(match this.between(0, 6) {
                0..3 => {
                    let function = this.find_function(|function| function.result == Some(ty))?;
                    this.call(&function, depth)
                }
                3 | 4 => {
                    let (test, a) = (this.condition(depth), this.value(ty, depth));
                    format!("(if {test} then {a} else {})", this.value(ty, depth))
                }
                5 => block(&format!("{}; {}", this.statement(0), this.value(ty, depth))),
                _ => {
                    let variable = this.variable(true);
                    format!("let {variable} in {} end", this.value(ty, depth))
                }
            })
        })
    }

    /// A variable, field or element to read.
    pub fn place(&mut self, ty: Ty, depth: u32) -> Option<String> {
        if self.chance(65)
            && let Some(variable) = self.find(|_, v| v.ty == ty && v.range.is_none())
        {
            return Some(variable.name);
        }
        self.cell(ty, depth)
            .or_else(|| Some(self.find(|_, v| v.ty == ty && v.range.is_none())?.name))
    }

    /// A variable, field or element to assign.
    pub fn target(&mut self, ty: Ty, depth: u32) -> Option<String> {
        if !self.is_pure()
            && self.chance(50)
            && let Some(cell) = self.cell(ty, depth)
        {
            return Some(cell);
        }
        let first = self.rights.pure_above.unwrap_or(0);
        Some(self.find(|place, v| v.ty == ty && v.assignable && place >= first)?.name)
    }

    /// A field or an element.
    pub fn cell(&mut self, wanted: Ty, depth: u32) -> Option<String> {
        let holders: Vec<usize> = self
            .visible()
            .filter(|(_, v)| v.ty != wanted && self.types.holds(v.ty, wanted))
            .map(|(place, _)| place)
            .collect();
        let holder = self.pick_recent(&holders)?;
        let (mut text, mut ty) = (self.variables[holder].name.clone(), self.variables[holder].ty);
        while ty != wanted {
            self.spend(3);
            ty = match ty {
                Ty::Record(record) => {
                    let fields = self.types.records[record].iter().copied().enumerate();
                    let fields: Vec<_> = fields.filter(|f| self.types.holds(f.1, wanted)).collect();
                    let (number, field) = self.pick(&fields);
                    text += &format!("{}.f{number}", if self.risk(3) { ".next" } else { "" });
                    field
                }
                Ty::Array(array) => {
                    text += &format!("[{}]", self.index(array, depth.saturating_sub(1)));
                    self.types.arrays[array].element
                }
                _ => unreachable!("only records and arrays hold other types"),
            };
        }
        Some(text)
    }

    /// The least length of an array type.
    pub fn length(&mut self, array: usize) -> String {
        if self.chance(60) {
            format!("length{array}")
        } else {
            self.types.arrays[array].length.to_string()
        }
    }

    /// An index that all arrays of a type have, made from the loop counters where they allow it.
    pub fn index(&mut self, array: usize, depth: u32) -> String {
        let length = self.types.arrays[array].length;
        if self.chance(80)
            && let Some(index) = self.counter_below(length)
        {
            return index;
        }
        match self.between(0, 9) {
            _ if self.risk(2) => self.int(depth),
            0..4 => self.between(0, (length - 1).min(2)).to_string(),
            4 => format!("length{array} - {}", self.between(1, length)),
            5 | 6 => format!("zero + {}", self.between(0, (length - 1).min(2))),
            _ => {
                self.spend(12);
                format!("mod({}, {})", self.int(depth), self.length(array))
            }
        }
    }

    /// A linear function of one or two counters that stays from 0 to below `limit`.
    pub fn counter_below(&mut self, limit: i64) -> Option<String> {
        let (mut text, mut low, mut high) = (String::new(), 0, 0);
        for _ in 0..self.pick(&[1, 1, 2]) {
            let room = limit - 1 - (high - low);
            let fits = |range: &std::ops::RangeInclusive<i64>| range.end() - range.start() <= room;
            let Some(counter) = self.find(|_, v| v.range.as_ref().is_some_and(fits)) else { break };
            if text.contains(&counter.name) {
                break;
            }
            let (first, last) = counter.range?.into_inner();
            let widest = (room / (last - first).max(1)).clamp(1, 9);
            let scale = self.pick(&[1, 1, 1, 1, -1, widest.min(2), widest]);
            let term = match scale {
                1 => counter.name,
                -1 => format!("-{}", counter.name),
                _ => format!("{} * {}", counter.name, self.disguise(scale)),
            };
            text = if text.is_empty() { term } else { format!("{text} + {term}") };
            low += (first * scale).min(last * scale);
            high += (first * scale).max(last * scale);
        }
        let (least, most) = (-low, limit - 1 - high);
        let offset = match self.between(0, 3) {
            _ if self.risk(8) => self.pick(&[least - 1, most + 1, most + 4]),
            0 => least,
            1 => most,
            _ => self.between(-1, 1).clamp(least, most),
        };
        (!text.is_empty()).then(|| match offset {
            0 => text,
            -0x7fff_ffff..0 => format!("{text} - {}", -offset),
            _ => format!("{text} + {}", literal(offset)),
        })
    }

    /// An int from 0 to 255, in forms whose range an optimiser can see.
    pub fn byte(&mut self, depth: u32) -> String {
        let seen = match self.between(0, 6) {
            0 => Some(self.pick(&[0, 1, 127, 128, 255]).to_string()),
            1 if depth > 0 => Some(self.comparison(depth - 1)),
            2 => self.cell(Ty::Byte, depth).filter(|_| self.affords(10)),
            3 if depth > 0 => Some(format!("mod({}, 256)", self.int(depth - 1))),
            4 if !self.reckless => self.counter_below(256).map(|byte| format!("({byte})")),
            _ => None,
        };
        seen.unwrap_or_else(|| self.between(0, 255).to_string())
    }

    /// An argument for `chr`.
    fn character(&mut self, depth: u32) -> String {
        if self.portable {
            format!("97 + mod({}, 26)", self.int(depth))
        } else if self.risk(15) {
            format!("{} + {}", self.byte(depth), self.pick(&["1", "128", "-1"]))
        } else {
            self.byte(depth)
        }
    }

    fn substring(&mut self, depth: u32) -> Option<String> {
        let (string, name) = (self.value(Ty::String, depth), self.fresh("s"));
        let (first, count) = (self.between(0, 3), self.pick(&[0, 1, 1, 1, 2, 5]));
        let count_text =
            if self.chance(30) { format!("size({name}) - {first}") } else { self.disguise(count) };
        let part = format!("substring({name}, {}, {count_text})", self.disguise(first));
        let body = if self.risk(15) {
            part
        } else {
            format!("if size({name}) >= {} then {part} else {name}", first + count)
        };
        Some(let_in(&format!("var {name} := {string}"), &body))
    }

    pub fn string_literal(&mut self) -> String {
        // Few letters, so that strings are often equal or share a start.
        const PLAIN: &[&str] = &["a", "a", "a", "b", "b", "z", "0", " ", "\\n", "\\t", "\\065"];
        const AWKWARD: &[&str] =
            &["\\000", "\\255", "\\128", "\\\"", "\\\\", "\\^A", "\\x7f", "%s", "#", "é", "\\ \\"];
        let length = self.pick(&[0, 1, 1, 1, 2, 2, 3, 4, 7, 8, 9, 16, 17]);
        let text = self.several((length, length), "", |this| {
            let pieces = if this.portable || this.chance(85) { PLAIN } else { AWKWARD };
            this.pick(pieces).to_owned()
        });
        format!("\"{text}\"")
    }
}
