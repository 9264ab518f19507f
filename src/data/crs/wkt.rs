//! The grammar of well-known text, which all its dialects share: `KEYWORD["text", 1, CHILD[...]]`.

/// Real definitions nest less than half as deeply.
const MAX_DEPTH: usize = 20;

#[derive(Debug, Default)]
pub struct Node {
    /// In capitals.
    pub keyword: String,
    /// The texts, numbers and bare words, in order.
    pub values: Vec<String>,
    pub children: Vec<Node>,
}

impl Node {
    /// A node without a keyword that holds those of the text. ESRI puts two side by side.
    pub fn parse(mut text: &str) -> Option<Self> {
        let mut root = Self::default();
        root.read_items(&mut text, 0)?;
        (text.is_empty() && root.values.is_empty()).then_some(root)
    }

    /// Reads up to a closing bracket or the end.
    fn read_items(&mut self, rest: &mut &str, depth: usize) -> Option<()> {
        loop {
            *rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if rest.is_empty() || rest.starts_with([']', ')']) {
                return Some(());
            }
            if rest.starts_with('"') {
                // A quotation mark inside a text is doubled.
                let mut parts = Vec::new();
                while let Some(quoted) = rest.strip_prefix('"') {
                    let part;
                    (part, *rest) = quoted.split_once('"')?;
                    parts.push(part);
                }
                self.values.push(parts.join("'"));
                continue;
            }
            let word;
            (word, *rest) =
                rest.split_at(rest.find([',', '[', '(', ']', ')']).unwrap_or(rest.len()));
            if let Some(inside) = rest.strip_prefix(['[', '(']) {
                let mut child = Self { keyword: word.trim().to_uppercase(), ..Self::default() };
                *rest = (depth < MAX_DEPTH).then_some(inside)?;
                child.read_items(rest, depth + 1)?;
                *rest = rest.strip_prefix([']', ')'])?;
                self.children.push(child);
            } else {
                self.values.push(word.trim().to_owned());
            }
        }
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        keywords.contains(&self.keyword.as_str())
    }

    pub fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first node that passes a test, at any depth.
    pub fn find(&self, test: &impl Fn(&Self) -> bool) -> Option<&Self> {
        Some(self)
            .filter(|node| test(node))
            .or_else(|| self.children.iter().find_map(|child| child.find(test)))
    }

    pub fn descendant(&self, keywords: &[&str]) -> Option<&Self> {
        self.find(&|node| node.is(keywords))
    }

    pub fn name(&self) -> &str {
        self.values.first().map_or("", String::as_str)
    }

    pub fn number(&self, at: usize) -> Option<f64> {
        self.values.get(at)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The EPSG code that the node claims to have.
    pub fn code(&self) -> Option<u16> {
        let id =
            self.child(&["AUTHORITY", "ID"]).filter(|id| id.name().eq_ignore_ascii_case("EPSG"))?;
        id.values.get(1)?.parse().ok()
    }

    /// The size of the node's unit, or else that of its first axis, in metres or radians.
    pub fn unit(&self) -> Option<f64> {
        let own = self.child(&["UNIT", "LENGTHUNIT", "ANGLEUNIT", "SCALEUNIT"]);
        own.map_or_else(|| self.child(&["AXIS"])?.unit(), |unit| unit.number(1))
    }
}

/// A name without what dialects disagree on: letter case, spaces and punctuation.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The clause that gives a node an EPSG code, with the comma before it.
pub fn authority(code: Option<u16>) -> String {
    code.map(|code| format!(r#",AUTHORITY["EPSG","{code}"]"#)).unwrap_or_default()
}
