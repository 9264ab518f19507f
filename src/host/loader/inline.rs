//! Turns callbacks into loops.
//!
//! LuaJIT cannot compile code that creates a closure, or that returns from a function
//! whose locals a closure has captured. So, on the same lines,
//!
//! ```lua
//! forEachNeighbor(cell, function(neighbor, weight) BODY end)
//! ```
//!
//! becomes, with each new name prefixed,
//!
//! ```lua
//! do
//!   local result
//!   local close, at, state, first, last, a, b = open[forEachNeighbor](cell, nil)
//!   for k = first, last do
//!     local present, neighbor, weight = at(state, k, a, b, result)
//!     if present then BODY elseif present == nil then break end
//!     ::next::
//!   end
//!   ::done:: close(state, result)
//! end
//! ```
//!
//! `lua/base/loops.lua` has the other half. The plain call runs through the same
//! three functions, so both forms visit the same things in the same order.
//!
//! `forEachCell` is opened by `openRule`, with the position of its callback in place of the nil.

use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::span::ContainedSpan;
use full_moon::ast::{
    AnonymousFunction, Ast, Call, Expression, FunctionArgs, FunctionBody, FunctionCall, Parameter,
    Prefix, Return, Stmt, Suffix,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::dialect::text;
use super::edits::{Edits, PREFIX, span};
use super::scan::Scan;

/// The functions that `loops.define` makes.
const LOOPS: [&str; 14] = [
    "forEachAgent",
    "forEachAgentWithin",
    "forEachAttribute",
    "forEachCell",
    "forEachCellPair",
    "forEachConnection",
    "forEachElement",
    "forEachModel",
    "forEachNearestAgent",
    "forEachNeighbor",
    "forEachNeighborAgent",
    "forEachNeighborhood",
    "forEachOrderedElement",
    "forEachSocialNetwork",
];

pub(super) fn is_loop(call: &FunctionCall, scan: &Scan) -> bool {
    Loop::new(call, scan).is_some()
}

/// Adds the edits for every call that can be a loop, and returns their number.
pub(super) fn rewrite(ast: &Ast, scan: &Scan, edits: &mut Edits) -> usize {
    let mut inliner = Inliner { edits, scan, callbacks: Vec::new(), functions: Vec::new() };
    inliner.visit_ast(ast);
    inliner.callbacks.len()
}

/// The name, parentheses and arguments of a call such as `f(a, b)`.
pub(super) fn global_call(
    call: &FunctionCall,
) -> Option<(&TokenReference, &ContainedSpan, &Punctuated<Expression>)> {
    let mut suffixes = call.suffixes();
    match (call.prefix(), suffixes.next()?, suffixes.next()) {
        (Prefix::Name(name), Suffix::Call(Call::AnonymousCall(arguments)), None) => {
            match &**arguments {
                FunctionArgs::Parentheses { parentheses, arguments } => {
                    Some((name, parentheses, arguments))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// A call that can be a loop.
struct Loop<'a> {
    name: &'a TokenReference,
    parentheses: &'a ContainedSpan,
    callback: &'a AnonymousFunction,
    /// Whether the compiler may take the callback, and so needs to know where it is.
    is_rule: bool,
}

impl<'a> Loop<'a> {
    fn new(call: &'a FunctionCall, scan: &Scan) -> Option<Self> {
        let (name, parentheses, arguments) = global_call(call)?;
        let Expression::Function(callback) = arguments.iter().last()? else { return None };
        let is_named = |parameter| matches!(parameter, &Parameter::Name(_));
        let fits = LOOPS.contains(&text(name).as_str())
            && scan.is_builtin(&text(name))
            && matches!(arguments.len(), 2 | 3)
            && callback.body().parameters().iter().all(is_named);
        let is_rule = text(name) == "forEachCell" && arguments.len() == 2;
        fits.then_some(Self { name, parentheses, callback, is_rule })
    }
}

struct Inliner<'a> {
    edits: &'a mut Edits,
    scan: &'a Scan,
    /// The callbacks that have become loops. A loop's number is its place here.
    callbacks: Vec<*const FunctionBody>,
    /// For each open function, its number if it has become a loop.
    functions: Vec<Option<usize>>,
}

impl Inliner<'_> {
    fn only_loop<'c>(&self, expressions: &'c Punctuated<Expression>) -> Option<Loop<'c>> {
        match expressions.iter().next()? {
            Expression::FunctionCall(call) if expressions.len() == 1 => Loop::new(call, self.scan),
            _ => None,
        }
    }

    /// Writes a call as a loop. `finish` makes a statement of the expression for its result.
    fn inline(&mut self, call: &Loop, finish: impl FnOnce(&str) -> String) {
        let number = self.callbacks.len();
        let body = call.callback.body();
        self.callbacks.push(body);
        let open = self.edits.helper(if call.is_rule { "openRule" } else { "open" });
        let mut replace = |token: &TokenReference, new: String| {
            self.edits.replace(span(token), new.replace('$', PREFIX));
        };

        let state = "$close, $at, $state, $first, $last, $a, $b";
        replace(
            call.name,
            format!(" do local $result local {state} = {open}[{}]", text(call.name)),
        );
        // The last argument keeps a call among the arguments to one value, as the callback did.
        let (before, after) = body.parameters_parentheses().tokens();
        let last = if call.is_rule { span(before).start.to_string() } else { "nil".into() };
        replace(
            call.callback.function_token(),
            format!("{last}) for $k = $first, $last do local $present"),
        );
        replace(before, if body.parameters().is_empty() { "" } else { ", " }.into());
        replace(
            after,
            " = $at($state, $k, $a, $b, $result) $result = nil if $present then ".into(),
        );
        replace(
            body.end_token(),
            format!(" elseif $present == nil then break end ::$next{number}:: end"),
        );
        let finish = finish("$close($state, $result)");
        replace(call.parentheses.tokens().1, format!(" ::$done{number}:: {finish} "));
    }
}

/// The text that ends a turn of a loop where its callback had a `return`, once `result` is set.
fn leave(number: usize) -> String {
    format!(
        " if {PREFIX}result == false then goto {PREFIX}done{number} end goto {PREFIX}next{number} end "
    )
}

impl Visitor for Inliner<'_> {
    fn visit_function_body(&mut self, body: &FunctionBody) {
        // A callback is among the latest loops: only its own arguments come between.
        self.functions
            .push(self.callbacks.iter().rposition(|&callback| std::ptr::eq(callback, body)));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.functions.pop();
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionCall(call) => {
                if let Some(call) = Loop::new(call, self.scan) {
                    self.inline(&call, |result| format!("{result} end"));
                }
            }
            Stmt::LocalAssignment(local) if local.names().len() == 1 => {
                // The name must not come into scope before the loop has ended.
                if let (Some(call), Some(name), Some(equal)) = (
                    self.only_loop(local.expressions()),
                    local.names().iter().next(),
                    local.equal_token(),
                ) {
                    let outcome = format!("{PREFIX}outcome{}", self.callbacks.len());
                    self.edits.replace(span(name), &outcome);
                    self.edits.replace(span(equal), "");
                    let name = text(name);
                    self.inline(&call, |result| {
                        format!("{outcome} = {result} end local {name} = {outcome};")
                    });
                }
            }
            _ => {}
        }
    }

    fn visit_return(&mut self, statement: &Return) {
        let keyword = span(statement.token());
        let enclosing = self.functions.last().copied().flatten();
        match (self.only_loop(statement.returns()), enclosing) {
            (Some(call), None) => {
                self.edits.replace(keyword, "");
                self.inline(&call, |result| format!("return ({result}) end"));
            }
            (Some(call), Some(number)) => {
                // The inner loop has a `result` of its own, so the outer one is set outside it.
                let outcome = format!("{PREFIX}outcome{}", self.callbacks.len());
                self.edits.replace(keyword, format!(" do local {outcome}"));
                self.inline(&call, |result| {
                    format!("{outcome} = {result} end $result = {outcome}{}", leave(number))
                });
            }
            (None, Some(number)) if statement.returns().is_empty() => {
                self.edits.replace(keyword, format!(" goto {PREFIX}next{number} "));
            }
            (None, Some(number)) => {
                self.edits.replace(keyword, format!(" do {PREFIX}result = "));
                self.edits.insert(span(statement.returns()).end, leave(number));
            }
            (None, None) => {}
        }
    }
}
