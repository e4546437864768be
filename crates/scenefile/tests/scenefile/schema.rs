use pellucid_scenefile::SceneFile;
use serde_json::Value;

use crate::parse;

const MANUAL: &str = include_str!("../../../../docs/scene-files.md");
const PARTICLES: &str = include_str!("../../../../docs/particles.md");

#[test]
fn the_shipped_schema_is_current() {
    let shipped: Value = serde_json::from_str(include_str!("../../../../schema/scene.schema.json")).unwrap();
    let remedy = "cargo run -p pellucid-scenefile --example schema > schema/scene.schema.json";
    assert!(shipped == SceneFile::schema().to_value(), "run: {remedy}");
}

#[test]
fn the_manual_names_every_key() {
    let schema = SceneFile::schema().to_value();
    let tables = schema["definitions"].as_object().unwrap().iter().filter(|(name, _)| *name != "RenderOptions");
    let keys: Vec<_> =
        tables.filter_map(|(_, table)| table["properties"].as_object()).flat_map(|keys| keys.keys()).collect();
    let mentioned = |key: &str| [MANUAL, PARTICLES].iter().any(|page| page.contains(&format!("`{key}`")));
    let missing: Vec<_> = keys.iter().filter(|key| !mentioned(key)).collect();
    assert!(keys.len() > 100 && missing.is_empty(), "{missing:?}");
}

#[test]
fn the_manual_s_examples_load() {
    for page in [MANUAL, PARTICLES] {
        let examples: Vec<_> = page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            parse(example).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}
