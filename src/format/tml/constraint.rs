//! What stands between `($` and `$)`: values, variables and directives.

use std::collections::BTreeSet;

use super::lexer::{Token, Tokens};
use crate::diagnostic::{Reported, Reporter, Span, nearest};
use crate::exact::Exact;

const DEEPEST_EXPRESSION: usize = 200;

/// A profile's name, or none for the default.
pub(super) type Key<'a> = Option<&'a str>;

/// A name that has been given a value under a key. Directives are kept like variables.
#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    pub key: Key<'a>,
    pub name: Name<'a>,
    pub value: Exact,
    pub at: Span,
    /// Whether it was written without a key, and evaluated with the key's variables.
    pub is_inherited: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Name<'a> {
    /// The constraint's own value.
    Value,
    Variable(&'a str),
    Assume,
    Fill,
    Normalize,
}

/// The value of the latest binding under `key`, or else of the latest without one.
pub(super) fn look_up(bindings: &[Binding<'_>], key: Key<'_>, name: Name<'_>) -> Option<Exact> {
    let latest = |key: Key<'_>| {
        bindings.iter().rev().find(|binding| binding.key == key && binding.name == name)
    };
    latest(key).or_else(|| latest(None)).map(|binding| binding.value)
}

/// One constraint, parsed but not evaluated: which variables it sees depends on what follows it.
pub(super) struct Constraint<'a> {
    key: Key<'a>,
    items: Vec<(Name<'a>, Vec<Operation<'a>>, Span)>,
}

/// A step of an expression in postfix order.
enum Operation<'a> {
    Number(Exact),
    Variable(&'a str, Span),
    Binary(char),
}

/// Reads all the constraints that come next.
pub(super) fn read_all<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<Constraint<'a>>, Reported> {
    let mut constraints = Vec::new();
    loop {
        let key = match tokens.token {
            Token::Open => None,
            Token::Key(key) => tokens.advance().map(|_| Some(key))?,
            _ => return Ok(constraints),
        };
        if !tokens.eat(&Token::Open)? {
            return Err(tokens.expected(
                "`($`",
                "a label follows the name or event that it belongs to, before any target",
            ));
        }
        let mut items = Vec::new();
        while !tokens.eat(&Token::Close)? {
            items.push(item(tokens)?);
        }
        constraints.push(Constraint { key, items });
    }
}

fn item<'a>(tokens: &mut Tokens<'a>) -> Result<(Name<'a>, Vec<Operation<'a>>, Span), Reported> {
    let at = tokens.at;
    let mut code = Vec::new();
    if tokens.eat_keyword("emax")? {
        return Ok((Name::Fill, vec![Operation::Number(1.0.into())], at));
    }
    for (keyword, name) in
        [("assume", Name::Assume), ("fill", Name::Fill), ("normalize", Name::Normalize)]
    {
        if tokens.eat_keyword(keyword)? {
            operand(tokens, &mut code, 0)?;
            return Ok((name, code, at));
        }
    }
    let mut name = Name::Value;
    if let Token::Word(variable) = tokens.token
        && tokens.following()? == Token::Symbol('=')
    {
        name = Name::Variable(variable);
        tokens.advance()?;
        tokens.advance()?;
    }
    expression(tokens, &mut code, 0, 0)?;
    Ok((name, code, at))
}

/// Precedence climbing: reads operators that bind at least as tightly as `least`.
fn expression<'a>(
    tokens: &mut Tokens<'a>,
    code: &mut Vec<Operation<'a>>,
    least: u8,
    depth: usize,
) -> Result<(), Reported> {
    if depth > DEEPEST_EXPRESSION {
        let message = format!("the expression is more than {DEEPEST_EXPRESSION} levels deep");
        return Err(tokens.reporter.error(tokens.at, message, "split it up with variables"));
    }
    if tokens.eat(&Token::Symbol('-'))? {
        code.push(Operation::Number(0.0.into()));
        expression(tokens, code, 2, depth + 1)?;
        code.push(Operation::Binary('-'));
    } else {
        operand(tokens, code, depth)?;
    }
    while let Token::Symbol(operator) = tokens.token {
        let (left, right) = match operator {
            '+' | '-' => (0, 1),
            '*' | '/' => (1, 2),
            '^' => (2, 2),
            _ => break,
        };
        if left < least {
            break;
        }
        tokens.advance()?;
        expression(tokens, code, right, depth + 1)?;
        code.push(Operation::Binary(operator));
    }
    Ok(())
}

fn operand<'a>(
    tokens: &mut Tokens<'a>,
    code: &mut Vec<Operation<'a>>,
    depth: usize,
) -> Result<(), Reported> {
    match tokens.token {
        Token::Number(text) => {
            let report = |remedy| {
                tokens.reporter.error(tokens.at, format!("`{text}` is not a number"), remedy)
            };
            code.push(Operation::Number(
                Exact::parse(text).map_err(report).unwrap_or(f64::NAN.into()),
            ));
        }
        Token::Word(name) => code.push(Operation::Variable(name, tokens.at)),
        Token::Symbol('(') => {
            tokens.advance()?;
            expression(tokens, code, 0, depth + 1)?;
            if tokens.token != Token::Symbol(')') {
                return Err(tokens.expected("`)`", "close each parenthesis"));
            }
        }
        _ => {
            return Err(tokens.expected(
                "a number, a variable or `(`",
                "a constraint is written as in ($ 1/4 $)",
            ));
        }
    }
    tokens.advance().map(|_| ())
}

impl<'a> Constraint<'a> {
    /// Evaluates the items in order and appends them to `bindings`. An item without a key is also
    /// evaluated for each profile that has variables of its own, but no such item.
    pub fn bind(&self, bindings: &mut Vec<Binding<'a>>, reporter: &mut Reporter<'_>) {
        for &(name, ref code, at) in &self.items {
            let written = || bindings.iter().filter(|binding| !binding.is_inherited);
            let has_own = |key: &Key<'a>| written().any(|own| own.key == *key && own.name == name);
            let variables = written().filter(|binding| matches!(binding.name, Name::Variable(_)));
            let heirs = variables.map(|binding| binding.key).filter(|key| !has_own(key));
            let keys: BTreeSet<Key<'a>> =
                heirs.filter(|_| self.key.is_none()).chain([self.key]).collect();
            let binding = |key| {
                let value = evaluate(code, key, bindings, at, reporter);
                Binding { key, name, value, at, is_inherited: key != self.key }
            };
            let evaluated: Vec<Binding<'a>> = keys.into_iter().map(binding).collect();
            bindings.extend(evaluated);
        }
    }
}

/// What is faulty is reported and gets NaN, which spreads without further reports.
fn evaluate(
    code: &[Operation<'_>],
    key: Key<'_>,
    bindings: &[Binding<'_>],
    at: Span,
    reporter: &mut Reporter<'_>,
) -> Exact {
    let mut stack: Vec<Exact> = Vec::new();
    for operation in code {
        let value = match *operation {
            Operation::Number(value) => Ok(value),
            Operation::Variable(name, at) => look_up(bindings, key, Name::Variable(name))
                .ok_or_else(|| report_unknown(name, at, bindings, reporter)),
            Operation::Binary(operator) => {
                let [right, left] = [(); 2].map(|()| stack.pop().unwrap_or(0.0.into()));
                let (result, left, right) = (left.apply(operator, right), left.value, right.value);
                let is_sound = result.value.is_finite() || left.is_nan() || right.is_nan();
                is_sound.then_some(result).ok_or_else(|| {
                    let message = format!("{left} {operator} {right} has no finite value");
                    reporter.error(at, message, "check the divisors and the exponents")
                })
            }
        };
        stack.push(value.unwrap_or(f64::NAN.into()));
    }
    stack[0]
}

fn report_unknown(
    name: &str,
    at: Span,
    bindings: &[Binding<'_>],
    reporter: &mut Reporter<'_>,
) -> Reported {
    let variables = bindings.iter().filter_map(|binding| match binding.name {
        Name::Variable(known) if known != name => Some(known),
        _ => None,
    });
    let remedy = match nearest(name, variables.chain(["assume", "fill", "normalize", "emax"])) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("assign it earlier in this state or before `model`: ($ {name} = 0.5 $)"),
    };
    reporter.error(at, format!("the variable `{name}` has no value here"), remedy)
}
