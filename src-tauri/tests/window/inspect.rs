//! Looks at a screen as a designer and a screen reader would: in both themes, at both sizes.

use std::cell::RefCell;
use std::collections::BTreeSet;

use tercet_testkit::window::{App, Target, key};

const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/node_modules/axe-core/axe.min.js");
const SIZES: [(u32, u32); 2] = [(800, 600), (1440, 900)];

/// A desktop's theme is fixed when it starts, so this switches the page's own rules for the dark one.
const SET_THEME: &str = "
    window.darkRules ??= [...document.styleSheets]
        .flatMap((sheet) => [...sheet.cssRules])
        .filter((rule) => rule.media?.mediaText.includes('dark'));
    if (darkRules.length === 0) throw new Error('the page has no dark theme');
    for (const rule of darkRules) rule.media.mediaText = theme === 'dark' ? 'all' : 'not all';
    document.documentElement.style.colorScheme = theme;";

const WATCH_POLICY: &str = "
    window.refused = [];
    addEventListener('securitypolicyviolation', (event) => refused.push(`${event.violatedDirective} ${event.blockedURI}`));";

/// With `preload`, axe itself would fetch the style sheets, which the policy forbids.
const FIND_FAULTS: &str = "
    const { violations } = await axe.run({ preload: false, resultTypes: ['violations'] });
    const faults = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`));
    if (document.body.scrollWidth > innerWidth) faults.push('the page is wider than the window');
    return [...faults, ...refused.splice(0)];";

/// For a test that passes only a screen or two.
pub fn inspect(app: &App, name: &str) {
    Inspector::default().look(app, name);
}

/// Gathers the faults of many screens, so that one run tells of them all.
#[derive(Default)]
pub struct Inspector {
    faults: RefCell<BTreeSet<String>>,
}

impl Inspector {
    /// Saves `target/screenshots/screens/NAME-THEME-WIDTH.png` four times, and leaves the window large and light.
    pub fn look(&self, app: &App, name: &str) {
        for (width, height) in SIZES {
            app.resize(width, height);
            self.look_at_this_size(app, name);
        }
    }

    /// A menu stays where it opened, so it is opened at each size.
    pub fn look_at_menu(&self, app: &App, name: &str, button: Target) {
        for (width, height) in SIZES {
            app.resize(width, height);
            app.click(&button);
            self.look_at_this_size(app, name);
            app.press(&[key::ESCAPE]);
        }
    }

    pub fn look_at_this_size(&self, app: &App, name: &str) {
        if !app.script::<bool>("return 'axe' in window") {
            app.script::<()>(&format!("{}\n{WATCH_POLICY}", std::fs::read_to_string(AXE).unwrap()));
        }
        for theme in ["dark", "light"] {
            let width: u32 = app.script(&format!("const theme = {theme:?}; {SET_THEME} return innerWidth"));
            app.screenshot(&format!("screens/{name}-{theme}-{width}"));
            let faults = app.script::<Vec<String>>(FIND_FAULTS);
            self.faults.borrow_mut().extend(faults.iter().map(|fault| format!("{name}: {fault}")));
        }
    }
}

impl Drop for Inspector {
    fn drop(&mut self) {
        let faults = self.faults.take();
        faults.iter().for_each(|fault| eprintln!("{fault}"));
        assert!(std::thread::panicking() || faults.is_empty(), "the screens have {} faults", faults.len());
    }
}
