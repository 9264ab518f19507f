//! Turns the parser's tree into ours.

use std::sync::Arc;

use full_moon::ast::{self, BinOp, FunctionArgs, FunctionBody, Prefix, Suffix, UnOp};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use rustc_hash::FxHashSet;

use super::{Action, Expression, Field, Function, Local, Operator, Statement, Text};

/// Deeper trees are not compiled, so that no later pass can run out of stack.
const MAX_DEPTH: usize = 60;

/// The most fields that a table in a rule may be written with.
const MAX_FIELDS: usize = 32;

/// Every function of a chunk, each as if nothing were around it. The parser may have read a mask of
/// `source`, with a label in place of each `break` and other bytes in its strings.
pub fn functions(chunk: &ast::Ast, source: &[u8]) -> Vec<Arc<Function>> {
    let mut finder = Finder { source, found: Vec::new(), method: None };
    finder.visit_ast(chunk);
    finder.found
}

struct Finder<'a> {
    source: &'a [u8],
    found: Vec<Arc<Function>>,
    /// The body of the latest `function a:b()`.
    method: Option<*const FunctionBody>,
}

impl Visitor for Finder<'_> {
    fn visit_function_declaration(&mut self, declaration: &ast::FunctionDeclaration) {
        self.method = declaration.name().method_name().map(|_| declaration.body() as *const _);
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let mut resolver = Resolver {
            source: self.source,
            scope: Vec::new(),
            reassigned: FxHashSet::default(),
            depth: 0,
        };
        self.found.push(resolver.function(body, self.method == Some(body)));
    }
}

struct Resolver<'a> {
    source: &'a [u8],
    scope: Vec<(String, Local)>,
    reassigned: FxHashSet<Local>,
    depth: usize,
}

fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

fn text(token: &TokenReference) -> Text {
    name(token).as_bytes().into()
}

fn position(token: &TokenReference) -> usize {
    token.token().start_position().bytes()
}

fn line(node: &impl Node) -> usize {
    node.start_position().map_or(0, |position| position.line())
}

fn operator(operator: &BinOp) -> Option<Operator> {
    Some(match operator {
        BinOp::Plus(_) => Operator::Add,
        BinOp::Minus(_) => Operator::Subtract,
        BinOp::Star(_) => Operator::Multiply,
        BinOp::Slash(_) => Operator::Divide,
        BinOp::DoubleSlash(_) => Operator::FloorDivide,
        BinOp::Percent(_) => Operator::Modulo,
        BinOp::Caret(_) => Operator::Power,
        BinOp::TwoDots(_) => Operator::Concatenate,
        BinOp::TwoEqual(_) => Operator::Equal,
        BinOp::TildeEqual(_) => Operator::Unequal,
        BinOp::LessThan(_) => Operator::Less,
        BinOp::LessThanEqual(_) => Operator::LessOrEqual,
        BinOp::GreaterThan(_) => Operator::Greater,
        BinOp::GreaterThanEqual(_) => Operator::GreaterOrEqual,
        BinOp::And(_) => Operator::And,
        BinOp::Or(_) => Operator::Or,
        _ => return None,
    })
}

const TOO_DEEP: &str = "is nested too deeply";
const BITWISE: Expression = Expression::Unsupported("uses a bitwise operator");

impl Resolver<'_> {
    fn declare(&mut self, token: &TokenReference) -> Local {
        self.scope.push((name(token), position(token)));
        position(token)
    }

    fn variable(&self, token: &TokenReference) -> Expression {
        let wanted = name(token);
        let found = self.scope.iter().rfind(|(name, _)| *name == wanted);
        found.map_or_else(|| Expression::Outer(text(token)), |&(_, local)| Expression::Local(local))
    }

    /// Resolves something whose locals end with it.
    fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let resolved = resolve(self);
        self.scope.truncate(outer);
        resolved
    }

    /// Resolves something one level down, unless that is too deep.
    fn deeper<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.depth += 1;
        let resolved = (self.depth <= MAX_DEPTH).then(|| resolve(self));
        self.depth -= 1;
        resolved
    }

    fn function(&mut self, body: &FunctionBody, is_method: bool) -> Arc<Function> {
        self.scoped(|this| {
            let (outer, start) =
                (this.scope.len(), position(body.parameters_parentheses().tokens().0));
            this.scope.extend(is_method.then(|| ("self".to_owned(), start)));
            for parameter in body.parameters() {
                if let ast::Parameter::Name(token) = parameter {
                    this.declare(token);
                }
            }
            let (parameter_names, parameters) = this.scope[outer..].iter().cloned().unzip();
            Arc::new(Function {
                parameters,
                parameter_names,
                is_variadic: body
                    .parameters()
                    .iter()
                    .any(|each| matches!(each, ast::Parameter::Ellipsis(_))),
                body: this.statements(body.block()),
                reassigned: this.reassigned.clone(),
                start,
                last_line: body.end_token().token().start_position().line(),
            })
        })
    }

    fn block(&mut self, block: &ast::Block) -> Vec<Statement> {
        self.scoped(|this| this.statements(block))
    }

    fn statements(&mut self, block: &ast::Block) -> Vec<Statement> {
        let mut statements = Vec::new();
        for statement in block.stmts() {
            let action = self.deeper(|this| this.action(statement));
            statements.push(Statement {
                line: line(statement),
                action: action.unwrap_or(Action::Unsupported(TOO_DEEP)),
            });
        }
        statements.extend(block.last_stmt().map(|last| {
            let action = match last {
                ast::LastStmt::Return(values) => Action::Return(self.list(values.returns())),
                _ => Action::Break,
            };
            Statement { line: line(last), action }
        }));
        statements
    }

    fn action(&mut self, statement: &ast::Stmt) -> Action {
        match statement {
            ast::Stmt::LocalAssignment(local) => {
                let values = self.list(local.expressions());
                Action::Declare(
                    local.names().iter().map(|name| self.declare(name)).collect(),
                    values,
                )
            }
            ast::Stmt::LocalFunction(local) => {
                let name = self.declare(local.name());
                Action::Declare(
                    vec![name],
                    vec![Expression::Function(self.function(local.body(), false))],
                )
            }
            ast::Stmt::Assignment(assignment) => {
                let targets: Vec<_> =
                    assignment.variables().iter().map(|each| self.target(each)).collect();
                for target in &targets {
                    if let Expression::Local(local) = target {
                        self.reassigned.insert(*local);
                    }
                }
                Action::Assign(targets, self.list(assignment.expressions()))
            }
            ast::Stmt::FunctionCall(call) => {
                Action::Call(self.chain(call.prefix(), call.suffixes()))
            }
            ast::Stmt::Do(inner) => Action::Do(self.block(inner.block())),
            ast::Stmt::If(choice) => self.choice(choice),
            ast::Stmt::While(turns) => {
                Action::While(self.expression(turns.condition()), self.block(turns.block()))
            }
            ast::Stmt::Repeat(turns) => self.scoped(|this| {
                Action::Repeat(this.statements(turns.block()), this.expression(turns.until()))
            }),
            ast::Stmt::NumericFor(turns) => self.scoped(|this| {
                let step =
                    turns.step().map_or(Expression::Number(1.0), |step| this.expression(step));
                let range =
                    Box::new([this.expression(turns.start()), this.expression(turns.end()), step]);
                Action::Count(
                    this.declare(turns.index_variable()),
                    range,
                    this.block(turns.block()),
                )
            }),
            ast::Stmt::GenericFor(turns) => self.scoped(|this| {
                let values = this.list(turns.expressions());
                let names = turns.names().iter().map(|name| this.declare(name)).collect();
                Action::Iterate(names, values, this.block(turns.block()))
            }),
            ast::Stmt::Label(label) if self.source[position(label.left_colons())] == b'b' => {
                Action::Break
            }
            // A `goto` exits, so nothing compiled jumps to a label.
            ast::Stmt::Label(_) => Action::Do(Vec::new()),
            ast::Stmt::Goto(_) => Action::Unsupported("uses goto"),
            _ => Action::Unsupported("defines a function that is not local"),
        }
    }

    fn choice(&mut self, choice: &ast::If) -> Action {
        let others = choice.else_if().map_or(&[][..], Vec::as_slice);
        if others.len() > MAX_DEPTH {
            return Action::Unsupported(TOO_DEEP);
        }
        let mut otherwise = choice.else_block().map_or(Vec::new(), |block| self.block(block));
        for other in others.iter().rev() {
            let action = Action::If(
                self.expression(other.condition()),
                self.block(other.block()),
                otherwise,
            );
            otherwise = vec![Statement { line: line(other), action }];
        }
        Action::If(self.expression(choice.condition()), self.block(choice.block()), otherwise)
    }

    fn list<'a>(&mut self, list: impl IntoIterator<Item = &'a ast::Expression>) -> Vec<Expression> {
        list.into_iter().map(|each| self.expression(each)).collect()
    }

    fn target(&mut self, variable: &ast::Var) -> Expression {
        match variable {
            ast::Var::Name(token) => self.variable(token),
            ast::Var::Expression(path) => self.chain(path.prefix(), path.suffixes()),
            _ => Expression::Unsupported(TOO_DEEP),
        }
    }

    /// A name or a parenthesis, and the fields and calls that follow it.
    fn chain<'a>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
    ) -> Expression {
        let mut value = match prefix {
            Prefix::Name(token) => self.variable(token),
            Prefix::Expression(inner) => self.expression(inner),
            _ => Expression::Unsupported(TOO_DEEP),
        };
        for (count, suffix) in suffixes.enumerate() {
            value = match suffix {
                _ if count > MAX_DEPTH => return Expression::Unsupported(TOO_DEEP),
                Suffix::Index(ast::Index::Dot { name, .. }) => {
                    Expression::Index([value, Expression::Text(text(name))].into())
                }
                Suffix::Index(ast::Index::Brackets { expression, .. }) => {
                    Expression::Index([value, self.expression(expression)].into())
                }
                Suffix::Call(ast::Call::AnonymousCall(arguments)) => {
                    Expression::Call(value.into(), None, self.arguments(arguments))
                }
                Suffix::Call(ast::Call::MethodCall(call)) => Expression::Call(
                    value.into(),
                    Some(text(call.name())),
                    self.arguments(call.args()),
                ),
                _ => Expression::Unsupported(TOO_DEEP),
            };
        }
        value
    }

    fn arguments(&mut self, arguments: &FunctionArgs) -> Vec<Expression> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => self.list(arguments),
            FunctionArgs::String(token) => vec![self.string(token)],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => vec![Expression::Unsupported(TOO_DEEP)],
        }
    }

    fn table(&mut self, table: &ast::TableConstructor) -> Expression {
        if table.fields().len() > MAX_FIELDS {
            return Expression::Unsupported("makes a large table");
        }
        let field = |field: &ast::Field| match field {
            ast::Field::ExpressionKey { key, value, .. } => {
                Field::Keyed([self.expression(key), self.expression(value)])
            }
            ast::Field::NameKey { key, value, .. } => {
                Field::Keyed([Expression::Text(text(key)), self.expression(value)])
            }
            ast::Field::NoKey(value) => Field::Item(self.expression(value)),
            _ => Field::Item(Expression::Unsupported(TOO_DEEP)),
        };
        Expression::Table(table.fields().iter().map(field).collect())
    }

    fn string(&self, token: &TokenReference) -> Expression {
        match &self.source[position(token)..token.token().end_position().bytes()] {
            [b'"' | b'\'', inner @ .., _] if !inner.contains(&b'\\') => {
                Expression::Text(inner.into())
            }
            _ => Expression::Unsupported("has a string with a backslash or long brackets"),
        }
    }

    fn expression(&mut self, expression: &ast::Expression) -> Expression {
        let resolve = |this: &mut Self| match expression {
            ast::Expression::BinaryOperator { lhs, binop, rhs } => {
                operator(binop).map_or(BITWISE, |operator| {
                    Expression::Binary(
                        operator,
                        [this.expression(lhs), this.expression(rhs)].into(),
                    )
                })
            }
            ast::Expression::UnaryOperator { unop, expression } => match unop {
                UnOp::Not(_) => Expression::Not(this.expression(expression).into()),
                UnOp::Minus(_) => Expression::Negate(this.expression(expression).into()),
                UnOp::Hash(_) => Expression::Length(this.expression(expression).into()),
                _ => BITWISE,
            },
            ast::Expression::Parentheses { expression, .. } => {
                Expression::First(this.expression(expression).into())
            }
            ast::Expression::Function(function) => {
                Expression::Function(this.function(function.body(), false))
            }
            ast::Expression::FunctionCall(call) => this.chain(call.prefix(), call.suffixes()),
            ast::Expression::Var(variable) => this.target(variable),
            ast::Expression::String(token) => this.string(token),
            ast::Expression::Number(token) => name(token)
                .parse()
                .map_or(Expression::Unsupported("has a hexadecimal number"), Expression::Number),
            ast::Expression::Symbol(token) => match name(token).as_str() {
                "nil" => Expression::Nil,
                "..." => Expression::Rest,
                word => Expression::Boolean(word == "true"),
            },
            ast::Expression::TableConstructor(table) => this.table(table),
            _ => Expression::Unsupported(TOO_DEEP),
        };
        self.deeper(resolve).unwrap_or(Expression::Unsupported(TOO_DEEP))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(source: &str) -> Arc<Function> {
        functions(&full_moon::parse(source).unwrap(), source.as_bytes()).remove(0)
    }

    #[test]
    fn a_local_is_not_in_scope_in_its_own_value() {
        let function = first("function f(a) local a, b = a, b return a end");
        let Action::Declare(names, values) = &function.body[0].action else { panic!() };
        assert!(
            matches!(values[..], [Expression::Local(a), Expression::Outer(_)] if a == function.parameters[0])
        );
        let Action::Return(values) = &function.body[1].action else { panic!() };
        assert!(matches!(values[..], [Expression::Local(a)] if a == names[0]));
    }

    #[test]
    fn a_method_has_self_and_an_inner_function_may_reassign() {
        let function = first("function t:f(a, b, ...) g(function() b = 1 end) end");
        assert_eq!(function.parameter_names, ["self", "a", "b"]);
        assert!(function.is_variadic);
        assert_eq!(Vec::from_iter(function.reassigned.iter().copied()), [function.parameters[2]]);
    }
}
