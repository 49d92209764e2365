//! Scripted model APIs, pinned agent CLIs and throw-away homes for tests.
