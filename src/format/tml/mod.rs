//! JUMBL's text notation, TML. A fault in the syntax ends the reading.

mod constraint;
mod lexer;
mod shares;

use std::collections::BTreeMap;

use constraint::{Binding, Constraint, Key, Name, look_up};
use lexer::{Token, Tokens};

use crate::diagnostic::{Reported, Reporter, Span};
use crate::model::draft::{Draft, DraftArc, DraftCall, Mention};
use crate::model::{Labels, StateId};

const ARC_REMEDY: &str = "an arc is written \"event\" [Target], or \"event\" Submodel [Target]";

struct Parser<'a> {
    tokens: Tokens<'a>,
    draft: Draft,
    /// The model's variables and directives, then the current state's.
    scope: Vec<Binding<'a>>,
}

pub(crate) fn read(reporter: Reporter<'_>) -> Result<Draft, Reported> {
    let mut parser =
        Parser { tokens: Tokens::new(reporter)?, draft: Draft::default(), scope: Vec::new() };
    parser.model()?;
    Ok(parser.draft)
}

impl<'a> Parser<'a> {
    fn model(&mut self) -> Result<(), Reported> {
        let constraints = constraint::read_all(&mut self.tokens)?;
        self.bind_directives(&constraints);
        let start = self.tokens.at;
        if !self.tokens.eat_keyword("model")? {
            return Err(self.tokens.expected(
                "`model`",
                "a model is TML, as in `model Door … end`, or XML that starts with <Model>",
            ));
        }
        let Some(name) = self.word()? else {
            return Err(self.tokens.expected("the model's name", "use letters, digits and `_`"));
        };
        (self.draft.name, self.draft.at) = (name.name, start.to(name.at));
        self.draft.labels = self.labels()?;

        let model_scope = self.scope.len();
        let mut constraints = constraint::read_all(&mut self.tokens)?;
        loop {
            self.bind_directives(&constraints);
            if self.tokens.eat_keyword("end")? {
                break;
            }
            constraints = self.state()?;
            self.scope.truncate(model_scope);
        }
        match self.tokens.token {
            Token::End => Ok(()),
            _ => Err(self
                .tokens
                .expected("nothing after `end`", "give each model a file of its own")),
        }
    }

    /// Reads a state with its arcs, and returns the constraints that follow them.
    fn state(&mut self) -> Result<Vec<Constraint<'a>>, Reported> {
        let is_source = self.tokens.eat_keyword("source")?;
        let is_sink = !is_source && self.tokens.eat_keyword("sink")?;
        let name = self.state_name(
            "a state, an arc or `end`",
            "a state is written [Name], an arc \"event\" [Target], and `end` closes the model",
        )?;
        let (state, at) =
            (self.draft.declare(&name.name, name.at, &mut self.tokens.reporter), name.at);
        self.draft.states[state as usize].sink = is_sink;
        if is_source && self.draft.source.replace(name).is_some() {
            self.tokens.reporter.error(at, "this is a second source", "keep `source` on one state");
        }
        let labels = self.labels()?;
        if !labels.is_empty() {
            self.draft.state_labels.push((state, labels));
        }

        let mut values = Vec::new();
        loop {
            let constraints = constraint::read_all(&mut self.tokens)?;
            let Some(event) = self.event()? else {
                self.share_out(&values, at);
                return Ok(constraints);
            };
            values.push(self.bind_values(&constraints));
            self.arc(state, &event)?;
        }
    }

    fn arc(&mut self, from: StateId, event: &Mention) -> Result<(), Reported> {
        let labels = self.labels()?;
        let (call, to) = match self.word()? {
            Some(model) => self.call(model).map(|(call, to)| (Some(call), to))?,
            None => (None, self.target()?),
        };
        let id = self.draft.events.intern(&event.name);
        let mut arc = DraftArc {
            at: event.at,
            from,
            event: id,
            to,
            share: Default::default(),
            cost: 1.0,
            extras: None,
        };
        if call.is_some() || !labels.is_empty() {
            let extras = arc.extras(self.draft.prior);
            (extras.call, extras.details.labels) = (call, labels);
        }
        self.draft.arcs.push(arc);
        Ok(())
    }

    /// Reads what follows a submodel's name, and returns the arc's own target too.
    fn call(&mut self, model: Mention) -> Result<(DraftCall, StateId), Reported> {
        let mut call =
            DraftCall { model, entry: Vec::new(), returns: Vec::new(), has_default: true };
        while self.tokens.eat(&Token::Symbol('.'))? {
            let event = self.event()?;
            call.entry.push(
                event
                    .ok_or_else(|| self.tokens.expected("an event", "write Submodel.\"event\""))?,
            );
        }
        if !self.tokens.eat_keyword("select")? {
            return Ok((call, self.target()?));
        }
        let mut default = None;
        loop {
            if let Some(event) = self.event()? {
                call.returns.push((event, self.target()?));
            } else if default.is_none() && self.tokens.eat_keyword("default")? {
                default = Some(self.target()?);
            } else if let Some(to) = default.or(call.returns.first().map(|first| first.1))
                && self.tokens.eat_keyword("end")?
            {
                call.has_default = default.is_some();
                return Ok((call, to));
            } else {
                return Err(self.tokens.expected(
                    "a last event of the submodel",
                    "write select \"event\" [State] default [State] end",
                ));
            }
        }
    }

    fn target(&mut self) -> Result<StateId, Reported> {
        let target = self.state_name("a target", ARC_REMEDY)?;
        Ok(self.draft.mention(&target.name, target.at))
    }

    fn labels(&mut self) -> Result<Labels, Reported> {
        let mut labels = Labels::default();
        while let Token::Key(key) = self.tokens.token
            && self.tokens.following()? != Token::Open
        {
            self.tokens.advance()?;
            let mut pieces = Vec::new();
            loop {
                match self.tokens.token {
                    Token::Block(text) => pieces.push(text),
                    Token::Line(text) => pieces.extend([text, "\n"]),
                    _ if pieces.is_empty() => {
                        return Err(self.tokens.expected(
                            "a label or a constraint",
                            "write key:{$ text $}, key:|$ text, or profile:($ 0.5 $)",
                        ));
                    }
                    _ => break,
                }
                self.tokens.advance()?;
            }
            labels.add_block(key, &pieces.concat());
        }
        Ok(labels)
    }

    /// Adds the constraints of the model or of a state to the scope.
    fn bind_directives(&mut self, constraints: &[Constraint<'a>]) {
        let first = self.scope.len();
        constraints
            .iter()
            .for_each(|constraint| constraint.bind(&mut self.scope, &mut self.tokens.reporter));
        for value in self.scope[first..].iter().filter(|binding| binding.name == Name::Value) {
            self.tokens.reporter.error(
                value.at,
                "this value belongs to no arc",
                "put it just before an arc's \"event\"",
            );
        }
    }

    /// Adds the variables among an arc's constraints to the scope, and returns its values.
    fn bind_values(&mut self, constraints: &[Constraint<'a>]) -> Vec<Binding<'a>> {
        let first = self.scope.len();
        constraints
            .iter()
            .for_each(|constraint| constraint.bind(&mut self.scope, &mut self.tokens.reporter));
        let mut values: Vec<Binding<'a>> = Vec::new();
        for binding in
            self.scope.extract_if(first.., |binding| !matches!(binding.name, Name::Variable(_)))
        {
            if binding.name != Name::Value {
                self.tokens.reporter.error(
                    binding.at,
                    "this directive stands before an arc",
                    "put it before the state, or before `model`",
                );
            } else if values
                .iter()
                .any(|earlier| earlier.key == binding.key && !earlier.is_inherited)
            {
                self.tokens.reporter.error(
                    binding.at,
                    "the arc already has a value",
                    "remove one, or key it with a profile: name:($ … $)",
                );
            } else {
                values.push(binding);
            }
        }
        values
    }

    /// Gives the arcs of the current state their shares, by default and under each profile.
    fn share_out(&mut self, values: &[Vec<Binding<'a>>], at: Span) {
        let keyed = self.scope.iter().chain(values.iter().flatten());
        let keys: BTreeMap<Key<'a>, Span> =
            keyed.map(|binding| (binding.key, binding.at)).chain([(None, at)]).collect();
        let (first, prior) = (self.draft.arcs.len() - values.len(), self.draft.prior);
        for (key, key_at) in keys {
            if let Some(new) = key.filter(|&name| !self.draft.profiles.contains(name)) {
                self.draft.profiles.insert(new.to_owned());
            }
            let own = values.iter().map(|values| look_up(values, key, Name::Value));
            let shares = shares::of_state(own, &self.scope, key, at, &mut self.tokens.reporter);
            for (arc, share) in self.draft.arcs[first..].iter_mut().zip(shares) {
                match key {
                    None => arc.share = share,
                    Some(_) if share == arc.share => {}
                    Some(name) => arc
                        .extras(prior)
                        .profiles
                        .push((Mention { name: name.to_owned(), at: key_at }, share)),
                }
            }
        }
    }

    fn state_name(&mut self, expected: &str, remedy: &str) -> Result<Mention, Reported> {
        match &self.tokens.token {
            Token::State(name) if !name.trim().is_empty() => {
                self.take_mention(name.trim().to_owned())
            }
            _ => Err(self.tokens.expected(expected, remedy)),
        }
    }

    fn event(&mut self) -> Result<Option<Mention>, Reported> {
        let Token::Event(name) = &self.tokens.token else { return Ok(None) };
        self.take_mention(name.trim().to_owned()).map(Some)
    }

    fn word(&mut self) -> Result<Option<Mention>, Reported> {
        let Token::Word(word) = self.tokens.token else { return Ok(None) };
        self.take_mention(word.to_owned()).map(Some)
    }

    fn take_mention(&mut self, name: String) -> Result<Mention, Reported> {
        Ok(Mention { name, at: self.tokens.advance()?.1 })
    }
}
