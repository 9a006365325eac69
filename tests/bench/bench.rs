//! Times the program, and prints the tables of `docs/speed.md`. Run it with `cargo bench`, or with
//! `cargo bench -- scripts` for one table.

mod models;
mod program;
mod scripts;

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let program = program::Program::new();
    for (name, table) in
        [("models", models::table as fn(&program::Program)), ("scripts", scripts::tables)]
    {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            table(&program);
        }
    }
}
