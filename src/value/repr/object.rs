//! Values that only the library can look inside: walks, searches and pictures.

use std::any::Any;
use std::rc::Rc;

use crate::runtime::stack::deeper;
use crate::value::Value;

pub trait Opaque: Any {
    fn kind(&self) -> &'static str;

    /// How it prints: `<walk of 41 steps>`.
    fn summary(&self) -> String {
        format!("<{}>", self.kind())
    }
}

/// Empty only while being dropped.
pub struct Object(Option<Box<dyn Opaque>>);

impl Object {
    pub fn kind(&self) -> &'static str {
        self.0.as_deref().map_or("none", Opaque::kind)
    }

    pub fn summary(&self) -> String {
        self.0.as_deref().map(Opaque::summary).unwrap_or_default()
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        deeper(|| self.0 = None);
    }
}

impl Value {
    pub fn object(inner: impl Opaque) -> Value {
        Value::Object(Rc::new(Object(Some(Box::new(inner)))))
    }

    #[inline]
    pub fn as_object<T: Opaque>(&self) -> Option<&T> {
        let Value::Object(object) = self else { return None };
        (object.0.as_deref()? as &dyn Any).downcast_ref()
    }
}
