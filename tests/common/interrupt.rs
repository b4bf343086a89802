//! For tests that send SIGINT to a child.

/// A background job starts with SIGINT ignored, and its children inherit that unless it has a handler.
pub fn let_children_be_interrupted() {
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(libc::SIGINT, always).unwrap();
}
