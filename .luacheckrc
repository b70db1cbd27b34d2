-- The crate's Lua runs in every dialect. StyLua decides the length of lines.
std = "min"
max_line_length = false
files["benches/machines"] = { std = "lua54" }
files["crates/ethogram-lua/lua/types"] = { unused_args = false, ignore = { "241" } } -- classes are only declared
files["crates/ethogram-lua/tests/love"] = { std = "luajit+love", globals = { "love" } }
