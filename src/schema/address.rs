//! Where an OpenAPI description says that its API is.

use super::Entry;
use crate::json::Node;

/// It is kept as text, since it may be relative or hold a placeholder.
pub struct ApiAddress<'a> {
    pub url: String,
    /// It is the string that the address, or its host, is written in.
    pub node: Node<'a>,
}

/// Where an operation is, if that differs from the rest of its API.
pub enum OwnAddress {
    BasePath(String),
    AnotherHost,
}

impl<'a> ApiAddress<'a> {
    /// The first server of a description, a path or an operation, with its variables filled in.
    pub fn of(holder: Node<'a>) -> Option<Self> {
        let Some(server) = holder.elements_of("servers").next() else {
            return Self::of_swagger(holder);
        };
        let mut url = server.text_of("url")?.to_owned();
        for (name, variable) in server.get("variables").into_iter().flat_map(Node::members) {
            url = url.replace(&format!("{{{name}}}"), variable.text_of("default")?);
        }
        Some(Self { url, node: server.get("url")? })
    }

    fn of_swagger(root: Node<'a>) -> Option<Self> {
        let mut schemes = root.elements_of("schemes").filter_map(Node::as_str);
        let scheme =
            schemes.clone().find(|it| *it == "https").or(schemes.next()).unwrap_or("https");
        let origin = root.text_of("host").map(|host| format!("{scheme}://{host}"));
        let url = origin.unwrap_or_default() + root.text_of("basePath").unwrap_or_default();
        Some(Self { url, node: root.non_null_member(&["host", "basePath"])? })
    }

    /// The origin and the path. Either may be empty.
    pub fn parts(&self) -> (&str, &str) {
        let host = self.url.find("://").map_or(0, |scheme| scheme + "://".len());
        self.url.split_at(self.url[host..].find('/').map_or(self.url.len(), |length| host + length))
    }
}

impl Entry<'_> {
    pub fn own_address(&self) -> Option<OwnAddress> {
        let route = self.route?;
        let mut holders = [self.schema].into_iter().chain(route.items);
        let own = holders.find_map(|holder| ApiAddress::of(holder.node))?;
        let main = ApiAddress::of(route.description);
        match (own.parts(), main.as_ref().map(ApiAddress::parts)) {
            (own, Some(main)) if own == main => None,
            ((origin, _), Some((main, _))) if !origin.is_empty() && origin != main => {
                Some(OwnAddress::AnotherHost)
            }
            ((_, path), _) => Some(OwnAddress::BasePath(path.to_owned())),
        }
    }
}
