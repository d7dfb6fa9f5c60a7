//! Parses JMESPath, by precedence climbing.

use crate::error::{Error, Result, fail};
use crate::limits;
use crate::python::{Value, json, number};

/// The chain of operators is walked by recursion.
const MAX_LENGTH: usize = 4096;

/// A step from one value to another.
pub enum Query {
    Current,
    Literal(Value),
    Field(Value),
    Index(Value),
    Slice([Value; 3]),
    /// The values of an object.
    Values,
    Flatten,
    Filter(Box<Query>),
    /// Applies to each item, and drops nulls.
    Project(Box<Query>),
    Then(Box<Query>, Box<Query>),
    Or(Box<Query>, Box<Query>),
    And(Box<Query>, Box<Query>),
    Not(Box<Query>),
    Compare(&'static str, Box<Query>, Box<Query>),
    List(Vec<Query>),
    Hash(Vec<(Value, Query)>),
    Call(String, Vec<Query>),
    Reference(Box<Query>),
}

impl Query {
    fn then(self, next: Self) -> Self {
        Self::Then(self.into(), next.into())
    }
}

const FLATTEN: u8 = 9;
const STAR: u8 = 20;
const FILTER: u8 = 21;
const DOT: u8 = 40;
const NOT: u8 = 45;

/// What may follow an operand, and how tightly it binds. Longer symbols come before their prefixes.
const OPERATORS: [(&str, u8); 13] = [
    ("||", 2),
    ("|", 1),
    ("&&", 3),
    ("==", 5),
    ("!=", 5),
    ("<=", 5),
    (">=", 5),
    ("<", 5),
    (">", 5),
    ("[]", FLATTEN),
    ("[?", FILTER),
    (".", DOT),
    ("[", 55),
];

pub fn parse(text: &str) -> Result<Query> {
    if text.len() > MAX_LENGTH {
        return Err(Error::limit(format!("the query is longer than {MAX_LENGTH} bytes")));
    }
    let mut parser = Parser { rest: text };
    let query = parser.expression(0)?;
    if parser.sees("") && parser.rest.is_empty() { Ok(query) } else { Err(parser.expected("the end")) }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn sees(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(symbol)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.sees(symbol);
        self.rest = &self.rest[if found { symbol.len() } else { 0 }..];
        found
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, wanted: &str) -> Error {
        Error::new(format!("invalid query: expected {wanted} at `{}`", self.rest))
    }

    fn operator(&mut self) -> Option<(&'static str, u8)> {
        OPERATORS.into_iter().find(|(symbol, _)| self.sees(symbol))
    }

    fn expression(&mut self, power: u8) -> Result<Query> {
        let mut left = limits::nested(|| self.operand())?;
        while let Some((symbol, binding)) = self.operator().filter(|(_, binding)| *binding > power) {
            self.eat(symbol);
            left = match symbol {
                "|" => left.then(self.expression(binding)?),
                "||" => Query::Or(left.into(), self.expression(binding)?.into()),
                "&&" => Query::And(left.into(), self.expression(binding)?.into()),
                "." if self.eat("*") => left.then(self.project(Query::Values, DOT)?),
                "." => left.then(self.after_dot(DOT)?),
                "[]" | "[?" | "[" => left.then(self.brackets(symbol)?),
                _ => Query::Compare(symbol, left.into(), self.expression(binding)?.into()),
            };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Query> {
        if let Some(open) = ["[]", "[?", "["].into_iter().find(|open| self.eat(open)) {
            let inside = self.rest.trim_start();
            let is_wildcard = inside.strip_prefix('*').is_some_and(|rest| rest.trim_start().starts_with(']'));
            let is_index = inside.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == ':');
            return if open != "[" || is_wildcard || is_index {
                self.brackets(open)
            } else {
                self.list("]").map(Query::List)
            };
        }
        Ok(if self.eat("@") {
            Query::Current
        } else if self.eat("*") {
            self.project(Query::Values, STAR)?
        } else if self.eat("!") {
            Query::Not(self.expression(NOT)?.into())
        } else if self.eat("&") {
            Query::Reference(self.expression(0)?.into())
        } else if self.eat("(") {
            let inner = self.expression(0)?;
            self.expect(")").map(|()| inner)?
        } else if self.eat("{") {
            self.hash()?
        } else if self.sees("'") {
            Query::Literal(self.delimited('\'')?.replace("\\'", "'").into())
        } else if self.sees("`") {
            // Old queries leave out the quotes of a string.
            let text = self.delimited('`')?.replace("\\`", "`");
            Query::Literal(json::load(&text).or_else(|_| json::load(&format!("\"{}\"", text.trim_start())))?)
        } else {
            match self.name()? {
                name if !self.eat("(") => Query::Field(name),
                name => Query::Call(name.text()?.to_string(), if self.eat(")") { Vec::new() } else { self.list(")")? }),
            }
        })
    }

    /// The text between the `mark` that comes next and the next unescaped one.
    fn delimited(&mut self, mark: char) -> Result<&'a str> {
        let (body, mut escaped) = (&self.rest[1..], false);
        let end = body.find(|c| {
            !std::mem::take(&mut escaped) && {
                escaped = c == '\\';
                c == mark
            }
        });
        let Some(end) = end else { fail!("invalid query: `{}` is never closed", self.rest) };
        self.rest = &body[end + 1..];
        Ok(&body[..end])
    }

    fn word(&mut self, is_part: fn(char) -> bool) -> &'a str {
        let word;
        self.sees("");
        (word, self.rest) = self.rest.split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        word
    }

    fn name(&mut self) -> Result<Value> {
        if self.sees("\"") {
            return json::load(&format!("\"{}\"", self.delimited('"')?));
        } else if !self.rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Err(self.expected("a name"));
        }
        Ok(self.word(|c| c.is_ascii_alphanumeric() || c == '_').into())
    }

    fn separated<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        self.expect(close).map(|()| items)
    }

    fn list(&mut self, close: &str) -> Result<Vec<Query>> {
        self.separated(close, |this| this.expression(0))
    }

    fn hash(&mut self) -> Result<Query> {
        let field = |this: &mut Self| Ok((this.name()?, this.expect(":").and_then(|()| this.expression(0))?));
        self.separated("}", field).map(Query::Hash)
    }

    fn after_dot(&mut self, power: u8) -> Result<Query> {
        if self.eat("[") {
            self.list("]").map(Query::List)
        } else if self.eat("{") {
            self.hash()
        } else if self.rest.starts_with(|c: char| c.is_ascii_alphabetic() || "_\"*".contains(c)) {
            limits::nested(|| self.expression(power))
        } else {
            Err(self.expected("a name"))
        }
    }

    /// `source`, and what follows applied to each of its items.
    fn project(&mut self, source: Query, power: u8) -> Result<Query> {
        let each = match self.operator() {
            Some((".", _)) if self.eat(".") => self.after_dot(power)?,
            Some(("[" | "[?", _)) => self.expression(power)?,
            _ => Query::Current,
        };
        Ok(source.then(Query::Project(each.into())))
    }

    /// The rest of a flatten, a filter, a wildcard, an index or a slice.
    fn brackets(&mut self, open: &str) -> Result<Query> {
        if open == "[]" {
            return self.project(Query::Flatten, FLATTEN);
        } else if open == "[?" {
            let condition = self.expression(0)?;
            self.expect("]")?;
            return self.project(Query::Filter(condition.into()), FILTER);
        } else if self.eat("*") {
            self.expect("]")?;
            return self.project(Query::Current, STAR);
        }
        let mut parts = Vec::new();
        while parts.is_empty() || parts.len() < 3 && self.eat(":") {
            parts.push(Value::from(number::parse_int(self.word(|c| c.is_ascii_digit() || c == '-'), 10)));
        }
        self.expect("]")?;
        match parts.as_slice() {
            [Value::None] => Err(self.expected("an index")),
            [index] => Ok(Query::Index(index.clone())),
            _ => self.project(Query::Slice(std::array::from_fn(|index| parts.get(index).cloned().into())), STAR),
        }
    }
}
