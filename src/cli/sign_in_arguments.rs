//! The flags that say how citecheck signs in to a server.

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Sign-in")]
pub struct SignInArguments {
    /// Sign in to the server in a browser; later runs use the stored tokens
    #[arg(long, requires = "addresses", conflicts_with = "watch")]
    pub login: bool,

    /// Remove the server's stored tokens, and check nothing
    #[arg(long, requires = "addresses", conflicts_with_all = ["login", "watch"])]
    pub logout: bool,

    /// The OAuth client to sign in as; with CITECHECK_CLIENT_SECRET, no person is needed
    #[arg(long, value_name = "ID", requires = "addresses")]
    pub client_id: Option<String>,

    /// The OAuth scopes to ask for, in place of those that the server names
    #[arg(long, value_name = "TEXT", requires = "addresses")]
    pub scope: Option<String>,
}
