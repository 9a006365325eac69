//! TML's tokens.

use std::borrow::Cow;

use crate::diagnostic::{Reported, Reporter, Span};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A keyword or a name.
    Word(&'a str),
    /// A word and the colon after it.
    Key(&'a str),
    State(Cow<'a, str>),
    Event(Cow<'a, str>),
    /// `{$ … $}`
    Block(&'a str),
    /// `|$ …`
    Line(&'a str),
    /// `($`
    Open,
    /// `$)`
    Close,
    /// Only inside a constraint; elsewhere digits are a word.
    Number(&'a str),
    Symbol(char),
    End,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    in_constraint: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, in_constraint: false }
    }

    pub fn next(&mut self, reporter: &mut Reporter<'a>) -> Result<(Token<'a>, Span), Reported> {
        let source = reporter.source();
        let here = |lexer: &Self| source.span_of(lexer.rest).start;
        let mut unclosed = |start: usize, what: &str, closer: &str| {
            reporter.error(
                Span::new(start, start + 1),
                format!("this {what} is never closed"),
                format!("add `{closer}`"),
            )
        };
        if !self.skip_comments() {
            return Err(unclosed(here(self), "comment", "*/"));
        }
        let start = here(self);
        let token = if self.eat("[") {
            Token::State(self.name(']').ok_or_else(|| unclosed(start, "state's name", "]"))?)
        } else if self.eat("\"") {
            Token::Event(self.name('"').ok_or_else(|| unclosed(start, "event", "\""))?)
        } else if self.eat("{$") {
            let (text, rest) =
                self.rest.split_once("$}").ok_or_else(|| unclosed(start, "label", "$}"))?;
            self.rest = rest;
            Token::Block(text)
        } else {
            self.plain_token()
        };
        Ok((token, Span::new(start, here(self))))
    }

    fn plain_token(&mut self) -> Token<'a> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let Some(first) = self.rest.chars().next() else { return Token::End };
        if self.eat("|$") {
            Token::Line(self.take_while(|c| c != '\n' && c != '\r'))
        } else if self.eat("($") {
            self.in_constraint = true;
            Token::Open
        } else if self.eat("$)") {
            self.in_constraint = false;
            Token::Close
        } else if self.in_constraint && (first.is_ascii_digit() || first == '.') {
            Token::Number(self.number())
        } else if is_word(first) {
            let word = self.take_while(is_word);
            self.skip_comments();
            if self.eat(":") { Token::Key(word) } else { Token::Word(word) }
        } else {
            self.rest = &self.rest[first.len_utf8()..];
            Token::Symbol(first)
        }
    }

    fn number(&mut self) -> &'a str {
        let start = self.rest;
        let mut last = ' ';
        self.take_while(|c| {
            let signs_exponent =
                matches!((std::mem::replace(&mut last, c), c), ('e' | 'E', '+' | '-'));
            signs_exponent || c.is_alphanumeric() || matches!(c, '.' | ',' | '%')
        });
        &start[..start.len() - self.rest.len()]
    }

    fn name(&mut self, closer: char) -> Option<Cow<'a, str>> {
        let name;
        (name, self.rest) = crate::escape::read(self.rest, closer)?;
        Some(name)
    }

    /// Skips space and comments. Stops, with false, at a comment that never ends.
    fn skip_comments(&mut self) -> bool {
        loop {
            self.rest = self.rest.trim_start();
            if self.eat("//") {
                self.take_while(|c| c != '\n' && c != '\r');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let Some((_, rest)) = comment.split_once("*/") else { return false };
                self.rest = rest;
            } else {
                return true;
            }
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, mut keep: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

/// The tokens of a file, with one in view.
pub(super) struct Tokens<'a> {
    lexer: Lexer<'a>,
    pub token: Token<'a>,
    pub at: Span,
    pub reporter: Reporter<'a>,
}

impl<'a> Tokens<'a> {
    pub fn new(mut reporter: Reporter<'a>) -> Result<Self, Reported> {
        let mut lexer = Lexer::new(&reporter.source().text);
        let (token, at) = lexer.next(&mut reporter)?;
        Ok(Self { lexer, token, at, reporter })
    }

    /// Moves on, and returns the token that was in view.
    pub fn advance(&mut self) -> Result<(Token<'a>, Span), Reported> {
        let (token, at) = self.lexer.next(&mut self.reporter)?;
        Ok((std::mem::replace(&mut self.token, token), std::mem::replace(&mut self.at, at)))
    }

    /// The token after the one in view.
    pub fn following(&mut self) -> Result<Token<'a>, Reported> {
        Ok(self.lexer.clone().next(&mut self.reporter)?.0)
    }

    pub fn eat(&mut self, token: &Token<'_>) -> Result<bool, Reported> {
        let found = self.token == *token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Takes a keyword, in any letter case.
    pub fn eat_keyword(&mut self, keyword: &str) -> Result<bool, Reported> {
        match self.token {
            Token::Word(word) if word.eq_ignore_ascii_case(keyword) => self.advance().map(|_| true),
            _ => Ok(false),
        }
    }

    /// Reports that the token in view is not what the grammar allows.
    pub fn expected(&mut self, what: &str, remedy: &str) -> Reported {
        let text = &self.reporter.source().text[self.at.start..self.at.end];
        let found = match text.split_whitespace().next() {
            Some(first) => format!("`{}`", &first[..first.floor_char_boundary(40)]),
            None => "the end of the file".to_owned(),
        };
        self.reporter.error(self.at, format!("expected {what}, but found {found}"), remedy)
    }
}
