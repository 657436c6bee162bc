//! The answers to questions about a document, in the protocol's shapes.

use std::collections::BTreeMap;
use std::ops::Range;

use lsp_server::ErrorCode;
use serde_json::{Value as Json, json};

use super::client::Client;
use super::documents::{Document, Documents};
use super::examples;
use super::places::Lines;
use super::wire::{MessageType, Reply, ReplyError, show};
use crate::diagnostic::Span;
use crate::resolve::Declaration;
use crate::tooling::analysis::{Analysis, Description, Problem, Signature, rename};
use crate::tooling::format::format;

struct Question<'a> {
    client: &'a Client,
    documents: &'a Documents,
    document: &'a Document,
    analysis: &'a Analysis,
    lines: Lines<'a>,
    params: &'a Json,
}

pub fn reply(client: &Client, documents: &Documents, method: &str, params: &Json) -> Reply {
    let answer: fn(&Question) -> Reply = match method.strip_prefix("textDocument/") {
        Some("completion") => |it| it.completion(),
        Some("hover") => |it| it.hover(),
        Some("signatureHelp") => |it| it.signature_help(),
        Some("definition") => |it| it.definition(),
        Some("references") => |it| it.references(),
        Some("prepareRename") => |it| it.prepare_rename(),
        Some("rename") => |it| it.rename(),
        Some("documentSymbol") => |it| it.symbols(),
        Some("formatting") => |it| it.formatting(),
        Some("codeAction") => |it| it.actions(),
        _ => return Err(ReplyError(ErrorCode::MethodNotFound, format!("puz has no {method}"))),
    };
    let document = documents
        .get(&params["textDocument"]["uri"])
        .ok_or_else(|| ReplyError::invalid("that document is not open"))?;
    let (analysis, lines) = (documents.analysis(document), Lines::of(&document.source));
    answer(&Question { client, documents, document, analysis, lines, params })
}

pub fn diagnostics(documents: &Documents, analysis: &Analysis) -> Vec<Json> {
    let lines = Lines::of(&analysis.source);
    analysis.problems().iter().map(|problem| diagnostic(documents, &lines, problem)).collect()
}

fn diagnostic(
    documents: &Documents,
    lines: &Lines,
    Problem { range, diagnostic, .. }: &Problem,
) -> Json {
    let others = diagnostic.labels.iter().filter(|label| label.span.range() != *range);
    let related = others.map(|label| {
        let message = if label.text.is_empty() { &diagnostic.message } else { &label.text };
        json!({ "location": locations(documents, &[&label.span])[0], "message": message })
    });
    let message = [Some(&diagnostic.message), diagnostic.detail.as_ref(), diagnostic.hint.as_ref()];
    json!({
        "range": lines.range(range.clone()),
        "severity": if diagnostic.is_error() { 1 } else { 2 },
        "source": "puz",
        "message": message.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n"),
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}

/// The spans lie in one file.
fn locations(documents: &Documents, spans: &[&Span]) -> Vec<Json> {
    let Some(Span { source, .. }) = spans.first() else { return Vec::new() };
    let (uri, lines) = (documents.uri(&source.name), Lines::of(source));
    spans.iter().map(|span| json!({ "uri": uri, "range": lines.range(span.range()) })).collect()
}

impl Question<'_> {
    fn offset(&self, position: &Json) -> Result<usize, ReplyError> {
        self.lines.offset(position).ok_or_else(|| ReplyError::invalid("a position is missing"))
    }

    fn at(&self) -> Result<usize, ReplyError> {
        self.offset(&self.params["position"])
    }

    fn edit(&self, range: Range<usize>, text: &str) -> Json {
        json!({ "range": self.lines.range(range), "newText": text })
    }

    fn completion(&self) -> Reply {
        let at = self.at()?;
        // Each dot has the editor ask. But a line may end in `0..`, and Enter would take an offer.
        let is_asked_for = self.params["context"]["triggerKind"] == 1;
        if !is_asked_for && self.document.source.text[..at].ends_with("..") {
            return Ok(json!([]));
        }
        let completions = self.analysis.complete(at);
        let items = completions.offers.iter().enumerate().map(|(rank, offer)| {
            let mut item = json!({
                "label": offer.text.trim_end(),
                "kind": self.client.completion_kind(offer.kind),
                "sortText": format!("{rank:06}"),
                "textEdit": self.edit(completions.start..at, &offer.text),
            });
            if let Some(Description { form, doc, .. }) = &offer.description {
                let formats = "textDocument.completion.completionItem.documentationFormat";
                item["detail"] = json!(form);
                item["documentation"] = self.client.prose(formats, doc);
            }
            item
        });
        Ok(items.collect())
    }

    fn hover(&self) -> Reply {
        let Some((range, descriptions)) = self.analysis.hover(self.at()?) else {
            return Ok(Json::Null);
        };
        let sections =
            descriptions.iter().map(|it| format!("```puz\n{}\n```\n\n{}", it.form, it.doc));
        let text = sections.collect::<Vec<_>>().join("\n\n---\n\n");
        let contents = self.client.prose("textDocument.hover.contentFormat", text.trim_end());
        Ok(json!({ "contents": contents, "range": self.lines.range(range) }))
    }

    fn signature_help(&self) -> Reply {
        let signatures = self.analysis.signatures(self.at()?);
        let active = |it: &Signature| it.active.unwrap_or(it.parameters.len());
        let best = signatures.iter().position(|it| it.active.is_some()).unwrap_or(0);
        let Some(parameter) = signatures.get(best).map(active) else { return Ok(Json::Null) };
        let about = |part| format!("textDocument.signatureHelp.signatureInformation.{part}");
        let takes_offsets = self.client.has(&about("parameterInformation.labelOffsetSupport"));
        let shown = signatures.iter().map(|signature| {
            let Description { form, doc, .. } = &signature.description;
            let units = |at: usize| form[..at].encode_utf16().count();
            let parameters = signature.parameters.iter().map(|it| {
                if takes_offsets {
                    json!({ "label": [units(it.start), units(it.end)] })
                } else {
                    json!({ "label": form[it.clone()] })
                }
            });
            json!({
                "label": form,
                "documentation": self.client.prose(&about("documentationFormat"), doc),
                "parameters": parameters.collect::<Json>(),
                "activeParameter": active(signature),
            })
        });
        Ok(
            json!({ "signatures": shown.collect::<Json>(), "activeSignature": best, "activeParameter": parameter }),
        )
    }

    fn definition(&self) -> Reply {
        if let Some(file) = self.analysis.file_used_at(self.at()?) {
            return Ok(
                json!([{ "uri": self.documents.uri(file), "range": self.lines.range(0..0) }]),
            );
        }
        let declared = self.analysis.declaration(self.at()?);
        Ok(declared.map_or(Json::Null, |it| locations(self.documents, &[&it.name]).into()))
    }

    fn references(&self) -> Reply {
        let Some(declared) = self.analysis.declaration(self.at()?) else { return Ok(Json::Null) };
        let wants_declaration = self.params["context"]["includeDeclaration"] != false;
        let is_wanted = |span: &&Span| {
            wants_declaration
                || span.range() != declared.name.range()
                || span.source.name != declared.name.source.name
        };
        let users = self.documents.users_of(self.analysis, declared, &[declared.name.text()]);
        if let Some(gap) = users.gap {
            show(MessageType::Warning, &format!("some uses may be missing: {gap}"));
        }
        let found = users.scripts.iter().flat_map(|script| {
            let spans: Vec<_> =
                script.references(&declared.name).into_iter().filter(is_wanted).collect();
            locations(self.documents, &spans)
        });
        Ok(found.collect())
    }

    fn renamed(&self) -> Result<&Declaration, ReplyError> {
        self.analysis
            .declaration(self.at()?)
            .ok_or_else(|| ReplyError::failed("only a name that a script declares can be renamed"))
    }

    fn prepare_rename(&self) -> Reply {
        self.renamed()?;
        Ok(self.lines.range(self.analysis.word_at(self.at()?)))
    }

    fn rename(&self) -> Reply {
        let declared = self.renamed()?;
        let new = self.params["newName"].as_str().unwrap_or_default();
        // A script that has only the new word may come to mean something else by it.
        let old = declared.name.text();
        let users = self.documents.users_of(self.analysis, declared, &[old, new]);
        if let Some(gap) = users.gap {
            return Err(ReplyError::failed(format!(
                "not every use of `{old}` can be found: {gap}"
            )));
        }
        let edits = rename(declared, new, &users.scripts, &mut |path, from| {
            self.documents.load(path, from)
        })
        .map_err(ReplyError::failed)?;
        let mut changes = BTreeMap::new();
        for edits in edits.chunk_by(|a, b| a.span.source.name == b.span.source.name) {
            let source = &edits[0].span.source;
            let lines = Lines::of(source);
            let edits = edits
                .iter()
                .map(|it| json!({ "range": lines.range(it.span.range()), "newText": it.text }));
            changes.insert(self.documents.uri(&source.name), edits.collect::<Json>());
        }
        Ok(json!({ "changes": changes }))
    }

    fn symbols(&self) -> Reply {
        let nests =
            self.client.has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
        let symbols = self.analysis.symbols().into_iter().map(|symbol| {
            let (name, kind) = (symbol.name, self.client.symbol_kind(symbol.kind));
            let [range, chosen] = [symbol.range, symbol.name_range].map(|it| self.lines.range(it));
            if nests {
                json!({ "name": name, "kind": kind, "range": range, "selectionRange": chosen })
            } else {
                let location = json!({ "uri": self.document.uri, "range": range });
                json!({ "name": name, "kind": kind, "location": location })
            }
        });
        Ok(symbols.collect())
    }

    /// One edit, from the first line that differs to the last, so that the cursor mostly stays.
    fn formatting(&self) -> Reply {
        let old = &self.document.source.text;
        let new = match format(&self.document.source) {
            Ok(new) if new != *old => new,
            // A syntax error is shown already, and formatting on save must not add a complaint.
            Err(error) if error.labels.is_empty() => return Err(ReplyError::failed(error.message)),
            _ => return Ok(json!([])),
        };
        let same = |(old, new): (&str, &str)| (old == new).then_some(old.len());
        let start: usize =
            old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
        let from_end =
            old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev());
        let kept: usize = from_end.map_while(same).sum();
        let text = new[start..new.len() - kept].replace('\n', self.document.line_end);
        Ok(json!([self.edit(start..old.len() - kept, &text)]))
    }

    fn actions(&self) -> Reply {
        let range = &self.params["range"];
        let chosen = self.offset(&range["start"])?..self.offset(&range["end"])?;
        // Without this an action can only be a command, and so can hold no edit.
        let takes_edits = self.client.has("textDocument.codeAction.codeActionLiteralSupport");
        let mut actions = if takes_edits { self.quick_fixes(&chosen) } else { Vec::new() };
        actions.extend(examples::actions(self.document, self.analysis, &chosen));
        if let Some(kinds) = self.params["context"]["only"].as_array() {
            actions.retain(|action| kinds.iter().any(|kind| *kind == action["kind"] || kind == ""));
        }
        Ok(actions.into())
    }

    fn quick_fixes(&self, &Range { start, end }: &Range<usize>) -> Vec<Json> {
        let problems = self.analysis.problems();
        let near = problems.iter().filter(|it| it.range.start <= end && start <= it.range.end);
        let fixes = near.filter_map(|problem| {
            let fix = problem.fix?;
            Some(json!({
                "title": format!("Change to {fix}"),
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [diagnostic(self.documents, &self.lines, problem)],
                "edit": { "changes": { &self.document.uri: [self.edit(problem.range.clone(), fix)] } },
            }))
        });
        fixes.collect()
    }
}
