// The report of `--format json`. Members may be added to it; none is renamed or removed.

export interface Report {
  version: 1;
  /** One for each response, or for each tool result of a transcript. */
  previews: Preview[];
  /** The findings, by file and position. */
  diagnostics: Diagnostic[];
  /** The findings that `--fix` fixed. */
  fixed: Diagnostic[];
  /** The changes that `--approve` accepted. */
  approved: Diagnostic[];
  functions: FunctionVerdict[];
  /** A sentence for each thing that could not be decided. */
  not_checked: string[];
  summary: Summary;
  /** The arguments of the command to run next. */
  next: string[] | null;
  /** Why something could not be checked. The exit status is then 2. */
  error: string | null;
}

export interface Preview {
  manifest: string | null;
  response: string;
  function: string | null;
  /** The arguments of its call, where they are known. */
  arguments: Record<string, unknown> | null;
  mode: "explicit" | "inferred";
  /** Whether the data was made from a schema or its examples, and not returned by the tool. */
  sample: boolean;
  /** The wrappers that were peeled, outermost first. */
  layers: string[];
  assumptions: string[];
  /** One for each item, skipped ones too. */
  citations: Citation[];
}

/** Values are as they were sent, except that secrets are masked. */
export interface Citation {
  status: "clickable" | "unlinked" | "skipped";
  title: string | null;
  subtitle: string | null;
  url: string | null;
  thumbnail_url: string | null;
  information_protection_label: string | null;
  /** The expanded Adaptive Card. */
  card: Record<string, unknown> | null;
}

export type Verdict = "proved" | "uncited" | "likely" | "unknown" | "suspect" | "dead";

export interface FunctionVerdict {
  manifest: string | null;
  /** It is `null` for tools that are not known. */
  name: string | null;
  verdict: Verdict;
  reason: string;
  /** The rule that decided the verdict. */
  cause: string | null;
  clickable: number;
  items: number;
  /** The names in its first item. */
  fields: string[] | null;
  /** The time of its slowest call. */
  milliseconds: number | null;
  /** It is `null` unless the release gate is on. */
  gate: "passed" | "accepted" | "failed" | null;
}

/** Lines and columns count from 1, and the end is just past the last character. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Diagnostic extends Place {
  rule: string;
  level: "error" | "warning" | "note";
  /** The wording of this and of `help` may change, so a test should assert on `rule`. */
  message: string;
  help: string;
  function: string | null;
  related: RelatedPlace[];
  /** What `--fix` would write. */
  fix: Fix | null;
  /** The fixes that are in doubt. */
  suggestions: Suggestion[];
  /** The first few values that differ from the approved ones. */
  changes: Change[];
}

export interface Change {
  /** The title of the approved citation. */
  citation: string;
  before: string | null;
  after: string | null;
}

export interface RelatedPlace extends Place {
  message: string;
}

export interface Fix {
  description: string;
  edits: Edit[];
}

export interface Suggestion extends Fix {
  reason: string;
}

export interface Edit extends Place {
  text: string;
}

export interface Summary {
  manifests: number;
  clickable: number;
  unlinked: number;
  skipped: number;
  errors: number;
  warnings: number;
  notes: number;
  functions_proved: number;
  functions_linted: number;
  fixable: number;
  fixed: number;
  links_checked: number;
  links_not_checked: number;
  calls_compared: number;
  calls_not_approved: number;
  records_new: number;
  records_gone: number;
  verdicts: Record<Verdict, number>;
  gate: "passed" | "failed" | null;
}
