//! The file that keeps where a machine file's states were put. Its format is in docs/studio.md.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Where each state was put, by machine and then by state.
pub type Positions = BTreeMap<String, BTreeMap<String, [i32; 2]>>;

/// A save writes the whole file, so a key from a later release would be lost if it were let pass.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    positions: Positions,
}

pub fn read(text: &str) -> Result<Positions, serde_json::Error> {
    serde_json::from_str(text).map(|layout: Layout| layout.positions)
}

/// A state to a line, so that two people's moves merge.
pub fn write(positions: &Positions) -> String {
    let quoted = |name: &str| serde_json::Value::from(name).to_string();
    let machines = positions.iter().map(|(machine, states)| {
        let states = states.iter().map(|(state, at)| format!("\n      {}: {at:?}", quoted(state)));
        format!("\n    {}: {{{}\n    }}", quoted(machine), Vec::from_iter(states).join(","))
    });
    format!("{{\n  \"positions\": {{{}\n  }}\n}}\n", Vec::from_iter(machines).join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_written_as_the_manual_shows_and_has_room_to_grow() {
        let text = r#"{
  "positions": {
    "Door": {
      "Open": [260, 0],
      "Shut": [0, 0]
    }
  }
}
"#;
        assert_eq!(write(&read(text).unwrap()), text);
        assert!(read(r#"{ "positions": {}, "colours": {} }"#).is_err());
    }
}
