//! minijinja's tokens, corrected where its tokenizer and Jinja2's differ.

use std::borrow::Cow;
use std::mem::discriminant;
use std::ops::Range;

use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;

use crate::error::{Error, Result};
use crate::python::text;
use crate::settings::Settings;

/// The text with Jinja2's line endings, and a twin of equal length for the tokenizer.
///
/// minijinja rejects escapes such as the `\u` of `'C:\users'` before we can tell whether they are escapes at all.
/// The twin hides them, and strings and text are then taken from the real thing.
pub fn prepare(body: &str) -> (Cow<'_, str>, Cow<'_, str>) {
    let text =
        if body.contains('\r') { Cow::Owned(body.replace("\r\n", "\n").replace('\r', "\n")) } else { body.into() };
    if !text.contains('\\') {
        return (text.clone(), text);
    }
    let mut previous = ' ';
    let hide =
        |c| if matches!((std::mem::replace(&mut previous, c), c), ('\\', 'u' | 'x' | '0'..='7')) { '_' } else { c };
    let masked = text.chars().map(hide).collect();
    (text, masked)
}

fn syntax(settings: &Settings) -> Result<SyntaxConfig, minijinja::Error> {
    let mut builder = SyntaxConfig::builder();
    builder
        .block_delimiters(settings.block[0].clone(), settings.block[1].clone())
        .variable_delimiters(settings.variable[0].clone(), settings.variable[1].clone())
        .comment_delimiters(settings.comment[0].clone(), settings.comment[1].clone())
        .trim_blocks(settings.trim_blocks)
        .lstrip_blocks(settings.lstrip_blocks)
        .keep_trailing_newline(settings.keep_trailing_newline);
    if let Some(prefix) = &settings.line_statement_prefix {
        builder.line_statement_prefix(prefix.clone());
    }
    builder.build()
}

/// The text of a raw block that starts at `span`, with what only minijinja strips from it: the newline after
/// `{% raw %}`, and spaces that are all there is.
fn raw_text<'a>(text: &'a str, span: Range<usize>, [open, close]: &[Cow<'_, str>; 2]) -> Option<&'a str> {
    let (before, after) = text.split_at(span.start);
    let up_to_tag = before.strip_suffix('\n').unwrap_or(before);
    let tag = up_to_tag.strip_suffix(&**close)?.trim_end().strip_suffix("raw")?;
    tag.trim_end().trim_end_matches(['-', '+']).strip_suffix(&**open)?;
    let rest = after.trim_start_matches([' ', '\t']);
    let is_blank =
        up_to_tag.len() == before.len() && rest.strip_prefix(&**open).is_some_and(|tag| !tag.starts_with('-'));
    Some(&text[up_to_tag.len()..if is_blank { span.end.max(text.len() - rest.len()) } else { span.end }])
}

/// A cursor over tokens. A [`Token::Str`] holds the literal as written, with its quotes.
pub struct Tokens<'a> {
    tokens: Vec<(Token<'a>, usize)>,
    next: usize,
}

impl<'a> Tokens<'a> {
    /// An error comes with its line.
    pub fn read(
        text: &'a str,
        masked: &'a str,
        settings: &Settings,
        first_line: usize,
    ) -> Result<Self, (Error, usize)> {
        let describe = |error: minijinja::Error| {
            Error::new(error.detail().map_or_else(|| error.kind().to_string(), str::to_owned))
        };
        let (mut tokens, mut tag_line, mut after_line_statement) = (Vec::with_capacity(text.len() / 4), None, false);
        for token in tokenize(masked, false, syntax(settings).map_err(|error| (describe(error), 1))?) {
            let (token, span) = token.map_err(|error| {
                // An open quote swallows the rest of the file, so the tag's start is the better place.
                let line = tag_line.unwrap_or(error.line().unwrap_or(1) + first_line - 1);
                (describe(error), line)
            })?;
            let (start, end) = (span.start_offset as usize, span.end_offset as usize);
            let (written, line) = (&text[start..end], usize::from(span.start_line) + first_line - 1);
            let token = match token {
                Token::TemplateData(_) if let Some(raw) = raw_text(text, start..end, &settings.block) => {
                    Token::TemplateData(raw)
                }
                // A line statement takes the blank lines after it along.
                Token::TemplateData(_) if after_line_statement => {
                    let blank = &written[..written.len() - written.trim_start().len()];
                    Token::TemplateData(&written[blank.rfind('\n').map_or(0, |at| at + 1)..])
                }
                Token::TemplateData(_) => Token::TemplateData(written),
                Token::Str(_) | Token::String(_) => Token::Str(written),
                Token::Int(1..) if written.starts_with('0') && text::is_digits(written) => {
                    return Err((
                        Error::new(format!("`{written}` has a leading zero; write octal as `0o755`")).about(written),
                        line,
                    ));
                }
                other => other,
            };
            after_line_statement = matches!(token, Token::BlockEnd) && written.trim().is_empty();
            match token {
                Token::BlockStart | Token::VariableStart => tag_line = Some(line),
                Token::BlockEnd | Token::VariableEnd => tag_line = None,
                _ => {}
            }
            tokens.push((token, line));
        }
        Ok(Self { tokens, next: 0 })
    }

    /// Every name, and the last dotted part of every string.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(|(token, _)| match token {
            Token::Ident(name) => Some(*name),
            Token::Str(literal) => literal.trim_matches(['\'', '"']).rsplit('.').next(),
            _ => None,
        })
    }

    /// The line of the token read last.
    pub fn line(&self) -> usize {
        self.tokens.get(self.next.saturating_sub(1)).map_or(1, |(_, line)| *line)
    }

    pub fn position(&self) -> usize {
        self.next
    }

    pub fn rewind(&mut self, position: usize) {
        self.next = position;
    }

    pub fn peek(&self, ahead: usize) -> Option<&Token<'a>> {
        self.tokens.get(self.next + ahead).map(|(token, _)| token)
    }

    pub fn next(&mut self) -> Option<&Token<'a>> {
        let (token, _) = self.tokens.get(self.next)?;
        self.next += 1;
        Some(token)
    }

    /// Whether `wanted` comes next, after `ahead` other tokens.
    pub fn sees(&self, ahead: usize, wanted: &Token<'_>) -> bool {
        match (self.peek(ahead), wanted) {
            (Some(Token::Ident(name)), Token::Ident(wanted)) => name == wanted,
            (token, _) => token.map(discriminant) == Some(discriminant(wanted)),
        }
    }

    pub fn eat(&mut self, wanted: &Token<'_>) -> bool {
        self.sees(0, wanted) && self.next().is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat(&Token::Ident(word))
    }

    /// Reads all of `wanted`, or none.
    pub fn eat_all(&mut self, wanted: &[Token<'_>]) -> bool {
        let found = wanted.iter().enumerate().all(|(ahead, token)| self.sees(ahead, token));
        self.next += if found { wanted.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, wanted: &Token<'_>) -> Result<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.unexpected(&describe(wanted))) }
    }

    pub fn name(&mut self) -> Result<&'a str> {
        let Some(&Token::Ident(name)) = self.peek(0) else { return Err(self.unexpected("a name")) };
        self.next += 1;
        Ok(name)
    }

    /// The error for the next token, which should have been `wanted`.
    pub fn unexpected(&mut self, wanted: &str) -> Error {
        let found = self.next().map_or_else(|| "the end of the template".to_owned(), describe);
        Error::new(format!("expected {wanted}, found {found}")).about(found.trim_matches('`'))
    }
}

fn describe(token: &Token<'_>) -> String {
    match token {
        Token::Ident(text) | Token::Str(text) => format!("`{text}`"),
        Token::BlockEnd | Token::VariableEnd => "the end of the tag".to_owned(),
        other => other.to_string(),
    }
}
