//! The `.fsm` language: text to chart, and text to tidy text.
