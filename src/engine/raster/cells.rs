//! The types in which a raster can be stored.

use super::Range;

/// A number that can be stored in a raster.
pub trait Cell: Copy + Default + PartialOrd + Send + Sync + 'static {
    fn to_f64(self) -> f64;
    /// Rounds towards zero and saturates. NaN gives zero.
    fn from_f64(value: f64) -> Self;
    fn from_byte(value: u8) -> Self;
}

macro_rules! kinds {
    ($($kind:ident($type:ty) = $name:literal),*) => {
        /// How a raster is stored.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        #[derive(Clone, Debug, PartialEq)]
        pub enum Cells { $($kind(Vec<$type>)),* }

        impl Kind {
            pub const ALL: [Self; 5] = [$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub fn bytes(self) -> usize {
                match self { $(Self::$kind => size_of::<$type>()),* }
            }

            /// Whether this stores a value exactly. Any type can mark nodata.
            #[inline]
            pub fn holds(self, value: f64) -> bool {
                value.is_nan() || match self { $(Self::$kind => <$type>::from_f64(value).to_f64() == value),* }
            }

            pub(super) fn zeros(self, count: usize) -> Cells {
                match self { $(Self::$kind => Cells::$kind(vec![<$type>::default(); count])),* }
            }
        }

        impl Cells {
            #[inline]
            pub fn kind(&self) -> Kind {
                match self { $(Self::$kind(_) => Kind::$kind),* }
            }
        }

        $(impl Cell for $type {
            #[inline(always)]
            fn to_f64(self) -> f64 { self.into() }

            #[inline(always)]
            fn from_f64(value: f64) -> Self { if value.is_nan() { Self::default() } else { value as Self } }

            #[inline(always)]
            fn from_byte(value: u8) -> Self { value.into() }
        })*
    };
}

kinds!(
    Byte(u8) = "byte",
    Int16(i16) = "int16",
    Int32(i32) = "int32",
    Float32(f32) = "float32",
    Float64(f64) = "float64"
);

/// Evaluates an expression with the vector inside some `Cells`, whatever its type.
macro_rules! each {
    ($cells:expr, $name:ident => $body:expr) => {
        match $cells {
            Cells::Byte($name) => $body,
            Cells::Int16($name) => $body,
            Cells::Int32($name) => $body,
            Cells::Float32($name) => $body,
            Cells::Float64($name) => $body,
        }
    };
}
pub(super) use each;

impl Cells {
    pub(super) fn len(&self) -> usize {
        each!(self, cells => cells.len())
    }
}

impl Kind {
    pub fn is_whole(self) -> bool {
        self <= Self::Int32
    }

    /// The narrowest type for all values in a range.
    pub(super) fn holding(range: Range, is_whole: bool) -> Self {
        let fits = |kind: &Self| {
            is_whole && (range.min > range.max || kind.holds(range.min) && kind.holds(range.max))
        };
        [Self::Byte, Self::Int16, Self::Int32].into_iter().find(fits).unwrap_or(Self::Float64)
    }

    /// The narrowest type for all values of this one, and one more.
    pub fn widened(self, value: f64) -> Self {
        let fits = |kind: &Self| {
            *kind >= self && kind.holds(value) && (*kind == self || *kind != Self::Float32)
        };
        Self::ALL.into_iter().find(fits).unwrap_or(Self::Float64)
    }
}
