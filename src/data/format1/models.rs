//! Models, their instances, and sources of random numbers.

use anyhow::Result;

use super::engine::{Engine, Generator};
use super::output::{Output, block};
use super::value::Old;
use crate::data::snapshot::Node;

pub fn model<'a>(to: &mut Output<'a>, model: Old<'a>) -> Result<Node> {
    to.record("Model")
        .object(model, "definition_ random_")
        .copy(model.get("definition_"), "declarations name file=path latest=values")
        .copy(model, "isRandom=random_")
        .done()
}

pub fn instance<'a>(to: &mut Output<'a>, instance: Old<'a>) -> Result<Node> {
    to.record("ModelInstance")
        .object(instance, "definition_ type_ given_ runner_ timer_")
        .copy(instance.get("definition_"), "model")
        .copy(instance, "type=type_ given=given_ runner=runner_ timer=timer_")
        .done()
}

/// Nothing for the run's own generator, which a distribution refers to by name.
pub fn generator(old: Old) -> Option<Node> {
    let Engine::Generator(generator) = old.engine()? else { return None };
    Some(block("generator", |into| match generator {
        Generator::Xoshiro(words) => {
            into.number(0_u8);
            into.number(*words);
        }
        Generator::Twister { stream, master } => {
            into.number(1 + u8::from(master.is_some()));
            [stream].into_iter().chain(master).for_each(|outputs| into.list(outputs));
        }
    }))
}

pub fn random<'a>(to: &mut Output<'a>, random: Old<'a>) -> Result<Node> {
    let sums = match random.get("sums_").engine() {
        Some(Engine::Numbers(sums)) => Some(block("numbers", |into| into.list(sums))),
        _ => None,
    };
    to.record("Random")
        .object(random, "stream_ gives_ count_ choices_ sums_")
        .copy(random, "gives=gives_ count=count_ choices=choices_")
        .field("generator", generator(random.get("stream_")))
        .field("sums", sums)
        .done()
}
