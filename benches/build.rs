//! Compiles the C half of the `c-call` workload.

fn main() {
    let (source, headers) = ("src/host_call/counter.c", "../crates/ethogram-c/include");
    println!("cargo::rerun-if-changed={source}\ncargo::rerun-if-changed={headers}");
    cc::Build::new().file(source).include(headers).warnings_into_errors(true).compile("counter");
}
