//! Text encodings, by the names that `.cpg` files and modellers give them.

use std::borrow::Cow;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use yore::code_pages as dos;

/// The upper half of the Baltic DOS page, which neither library has.
const CP775: &str = "ĆüéāäģåćłēŖŗīŹÄÅÉæÆōöĢ¢ŚśÖÜø£Ø×¤ĀĪóŻżź”¦©®¬½¼Ł«»░▒▓│┤ĄČĘĖ╣║╗╝ĮŠ┐└┴┬├─┼ŲŪ╚╔╩╦╠═╬Ž\
    ąčęėįšųūž┘┌█▄▌▐▀ÓßŌŃõÕµńĶķĻļņĒŅ’\u{ad}±“¾¶§÷„°∙·¹³²■\u{a0}";

pub enum CodePage {
    Web(&'static Encoding),
    /// The characters of the bytes from 128 up, where they have one.
    Dos(Vec<Option<char>>),
}

impl CodePage {
    /// From a name such as `latin1`, `1252`, `ANSI 1251`, `CP852` or `88595`.
    pub fn named(name: &str) -> Result<Self> {
        let name = name.trim_start_matches('\u{feff}').trim();
        let lower = name.to_ascii_lowercase();
        let prefixes = ["ansi", "oem", "cp", "ibm", "windows", "iso"];
        let number = prefixes.iter().find_map(|prefix| lower.strip_prefix(prefix));
        let number = number.unwrap_or(&lower).replace([' ', '-', '_'], "");
        let label = match number.strip_prefix("8859") {
            Some(part) => format!("iso-8859-{part}"),
            None if number.starts_with("latin") => number.clone(),
            None => lower,
        };
        (Encoding::for_label_no_replacement(label.as_bytes()).map(Self::Web))
            .or_else(|| Self::numbered(number.parse().ok()?))
            .with_context(|| {
                format!("the code page '{name}' is not known\nhelp: give one, such as encoding = \"cp1252\"")
            })
    }

    pub fn numbered(number: u16) -> Option<Self> {
        let page: &dyn yore::CodePage = match number {
            437 => &dos::CP437,
            737 => &dos::CP737,
            775 => return Some(Self::Dos(CP775.chars().map(Some).collect())),
            850 | 858 => &dos::CP850,
            852 => &dos::CP852,
            855 => &dos::CP855,
            857 => &dos::CP857,
            860 => &dos::CP860,
            861 => &dos::CP861,
            862 => &dos::CP862,
            863 => &dos::CP863,
            864 => &dos::CP864,
            865 => &dos::CP865,
            869 => &dos::CP869,
            _ => return codepage::to_encoding_no_replacement(number).map(Self::Web),
        };
        let character = |byte: u8| match (number, byte) {
            (858, 0xd5) => Some('€'),
            _ => page.decode(&[byte]).ok()?.chars().next(),
        };
        Some(Self::Dos((128..=255).map(character).collect()))
    }

    /// The text, unless the bytes are not valid in this code page.
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
        match self {
            Self::Web(encoding) => {
                encoding.decode_without_bom_handling_and_without_replacement(bytes)
            }
            Self::Dos(upper) => {
                let character = |&byte: &u8| match byte.checked_sub(128) {
                    Some(at) => upper[usize::from(at)],
                    None => Some(char::from(byte)),
                };
                bytes.iter().map(character).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_programs_spell_them() {
        for (name, byte, letter) in [
            ("ANSI 1251", 0xc6, "Ж"),
            ("88595", 0xb6, "Ж"),
            ("OEM 866", 0x86, "Ж"),
            ("852\r\n", 0x9d, "Ł"),
            ("CP775", 0xfd, "²"),
            ("cp858", 0xd5, "€"),
            ("ISO 885915", 0xa4, "€"),
            ("latin-1", 0xe3, "ã"),
        ] {
            assert_eq!(CodePage::named(name).unwrap().decode(&[byte]).unwrap(), letter, "{name}");
        }
        assert!(CodePage::named("System").is_err() && CodePage::named("1299").is_err());
    }
}
