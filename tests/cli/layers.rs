//! Each module imports only from the layers below it, as the table of the architecture has them.

use std::fs;

use crate::sandbox::in_repository;

/// The modules of each row of the table, from the top.
fn layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let table = page.split("| Module | Job |").nth(1).unwrap().split("\n\n").next().unwrap();
    let cells = table.lines().skip(2).map(|row| row.split('|').nth(1).unwrap());
    cells.map(|cell| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect()).collect()
}

/// The modules that a file names, outside its tests.
fn imports(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        assert!(!path.starts_with('{'), "import one module on a line: {path}");
        modules.push(path.chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect());
    }
    modules
}

#[test]
fn no_module_imports_from_its_own_layer_or_above() {
    let (layers, root) = (layers(), in_repository("src"));
    let layer_of = |module: &str| {
        let layer = layers.iter().position(|modules| modules.iter().any(|known| known == module));
        layer.unwrap_or_else(|| panic!("`{module}` is not in the table"))
    };
    let mut imports_seen = 0;
    for file in ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path()) {
        let inside = file.strip_prefix(&root).unwrap();
        let is_code = file.extension().is_some_and(|extension| extension == "rs");
        if !is_code || inside.iter().count() < 2 || file.ends_with("tests.rs") {
            continue;
        }
        let module = inside.iter().next().unwrap().to_str().unwrap();
        for imported in imports(&fs::read_to_string(&file).unwrap()) {
            let is_allowed = imported == module || layer_of(&imported) > layer_of(module);
            assert!(is_allowed, "{} imports from `{imported}`", inside.display());
            imports_seen += 1;
        }
    }
    assert!(imports_seen > 100);
}
