//! What holds for any bytes at all. The property tests and `fuzz/` both check it.

use bumpalo::Bump;
use tigerc::diagnostics::ErrorFormat;
use tigerc::source::Source;
use tigerc::{semant, syntax};

/// Panics unless the front end gives a verdict on `bytes` that it can explain.
pub fn hold_for(bytes: &[u8]) {
    let (source, arena) = (Source::decode("a.tig", bytes), Bump::new());
    let parsed = syntax::parse(&arena, &source);
    if let Ok(ast) = parsed {
        assert!(syntax::show_tokens(&source).is_ok());
        let printed = Source::new("printed.tig", syntax::unparse(ast).into());
        let again = syntax::parse(&arena, &printed).expect("printed text parses");
        assert_eq!(syntax::show_ast(ast), syntax::show_ast(again));
    }
    let Err(errors) = semant::check(&arena, &source) else { return assert!(parsed.is_ok()) };
    let statuses: &[u8] = if parsed.is_ok() { &[1, 4, 5] } else { &[1, 2, 3] };
    assert!(statuses.contains(&errors.status()), "status {}", errors.status());
    let short = errors.render(&source, ErrorFormat::Short, false);
    assert_eq!(short.lines().count(), errors.sorted().len(), "{short}");
    assert!(errors.render(&source, ErrorFormat::Human, false).starts_with("error: "));
}
