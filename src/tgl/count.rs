//! How many: a number, or a range to draw from.

use std::fmt;
use std::str::FromStr;

use crate::random::Stream;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Count {
    pub least: u64,
    pub most: u64,
}

impl Count {
    /// As many as there are.
    pub const ALL: Self = Self::exactly(u64::MAX);

    pub const fn exactly(count: u64) -> Self {
        Self { least: count, most: count }
    }

    /// Always takes one number from the stream, so that a range does not shift later draws.
    pub fn draw(self, stream: &mut Stream) -> u64 {
        self.least + stream.below((self.most - self.least).saturating_add(1))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}-{}]", self.least, self.most)
    }
}

impl FromStr for Count {
    /// The remedy.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            crate::number::parse_whole(text)
                .map_err(|_| "write a whole number such as 7, or a range such as [100-200]")
        };
        let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let (least, most) = inside
            .split_once(['-', '–'])
            .or_else(|| inside.split_once(".."))
            .unwrap_or((inside, inside));
        let (least, most) = (number(least)?, number(most)?);
        if least <= most {
            Ok(Self { least, most })
        } else {
            Err("put the smaller end of the range first")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_as_people_type_them() {
        for text in ["[100-200]", "[ 100 - 200 ]", "100-200", "[100..200]", "[100–2e2]"] {
            assert_eq!(text.parse(), Ok(Count { least: 100, most: 200 }), "{text}");
        }
        for text in ["", "-1", "[9-3]", "[1-", "1.5", "1-2-3", "99999999999999999999"] {
            assert!(text.parse::<Count>().is_err(), "{text}");
        }
    }
}
