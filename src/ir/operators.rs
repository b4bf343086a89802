//! Arithmetic and comparison on 32-bit ints, and what each operator computes.

/// Everything wraps. Translation uses the first four; the optimiser brings in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinOp {
    Plus,
    Minus,
    Mul,
    /// A check has made sure that the divisor is not zero. The least int by -1 is the least int.
    Div,
    Rem,
    /// Division and remainder when neither operand is negative.
    UDiv,
    URem,
    And,
    Or,
    Xor,
    /// Shifts are by a constant from 1 to 31.
    LShift,
    RShift,
    ARShift,
    Min,
    Max,
    /// The 64-bit product of an int and an unsigned constant, shifted right by 32 and this much.
    MulHigh(u8),
    /// The same, with both operands unsigned.
    UMulHigh(u8),
}

impl BinOp {
    /// The result, unless it divides by zero.
    pub fn apply(self, a: i32, b: i32) -> Option<i32> {
        let (ua, ub) = (a as u32, b as u32);
        Some(match self {
            _ if self.divides() && b == 0 => return None,
            Self::Plus => a.wrapping_add(b),
            Self::Minus => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.wrapping_div(b),
            Self::Rem => a.wrapping_rem(b),
            Self::UDiv => (ua / ub) as i32,
            Self::URem => (ua % ub) as i32,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::LShift => a << b,
            Self::RShift => (ua >> b) as i32,
            Self::ARShift => a >> b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::MulHigh(shift) => ((i64::from(a) * i64::from(ub)) >> (32 + shift)) as i32,
            Self::UMulHigh(shift) => ((u64::from(ua) * u64::from(ub)) >> (32 + shift)) as i32,
        })
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Div | Self::Rem | Self::UDiv | Self::URem)
    }

    /// Whether its right operand is always a constant.
    pub fn takes_constant(self) -> bool {
        use BinOp::*;
        matches!(self, LShift | RShift | ARShift | MulHigh(_) | UMulHigh(_))
    }

    /// Whether operands can be swapped and regrouped.
    pub fn commutes(self) -> bool {
        use BinOp::*;
        matches!(self, Plus | Mul | And | Or | Xor | Min | Max)
    }

    /// The operand that leaves the other as it is, for an operator that commutes.
    pub fn identity(self) -> Option<i32> {
        match self {
            Self::Plus | Self::Or | Self::Xor => Some(0),
            Self::Mul => Some(1),
            Self::And => Some(-1),
            Self::Min => Some(i32::MAX),
            Self::Max => Some(i32::MIN),
            _ => None,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::UDiv => "/u",
            Self::URem => "%u",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::LShift => "<<",
            Self::RShift => ">>u",
            Self::ARShift => ">>",
            Self::Min => "min",
            Self::Max => "max",
            Self::MulHigh(_) => "*high",
            Self::UMulHigh(_) => "*uhigh",
        }
    }
}

/// Pointers take only `Eq` and `Ne`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RelOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    ULt,
    ULe,
    UGt,
    UGe,
}

impl RelOp {
    pub fn holds(self, a: i32, b: i32) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::ULt => (a as u32) < b as u32,
            Self::ULe => a as u32 <= b as u32,
            _ => !self.negated().holds(a, b),
        }
    }

    /// The comparison that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        use RelOp::*;
        [Ne, Eq, Ge, Gt, Le, Lt, UGe, UGt, ULe, ULt][self as usize]
    }

    /// The same comparison with its operands exchanged.
    pub fn swapped(self) -> Self {
        use RelOp::*;
        [Eq, Ne, Gt, Ge, Lt, Le, UGt, UGe, ULt, ULe][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["=", "<>", "<", "<=", ">", ">=", "<u", "<=u", ">u", ">=u"][self as usize]
    }
}
