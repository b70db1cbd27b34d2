//! Orders things that depend on each other, and finds their cycles.
//!
//! A chain may be as long as the file, so the search keeps its own stack.

use super::report::shorten;

/// Members of a cycle that a message names.
const LONGEST_NAMED: usize = 8;

pub(super) struct Sorted {
    /// Every node, after all that it leads to, except where a cycle makes that impossible.
    pub order: Vec<usize>,
    /// At most one that starts at each node.
    pub cycles: Vec<Cycle>,
}

pub(super) struct Cycle {
    /// Its first few nodes.
    nodes: Vec<usize>,
    length: usize,
}

impl Cycle {
    pub fn first(&self) -> usize {
        self.nodes[0]
    }

    /// As in "`A` -> `B` -> `A`".
    pub fn describe<'a>(&self, name: impl Fn(usize) -> &'a str) -> String {
        let quote = |&node: &usize| format!("`{}`", shorten(name(node)));
        let mut steps: Vec<_> = self.nodes.iter().map(quote).collect();
        if self.length > self.nodes.len() {
            steps.push(format!("{} more", self.length - self.nodes.len()));
        }
        steps.push(quote(&self.nodes[0]));
        steps.join(" -> ")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// On the current path, at this depth.
    Open(usize),
    /// Sorted, or the start of a cycle that has been found.
    Done,
}

/// `edges[node]` lists the nodes that it leads to.
pub(super) fn sort(edges: &[impl AsRef<[usize]>]) -> Sorted {
    let mut sorted = Sorted { order: Vec::with_capacity(edges.len()), cycles: Vec::new() };
    let mut marks = vec![Mark::Unseen; edges.len()];
    let mut path = Vec::new();
    for start in 0..edges.len() {
        if marks[start] == Mark::Unseen {
            marks[start] = Mark::Open(0);
            path.push((start, edges[start].as_ref().iter()));
        }
        while let Some((node, onward)) = path.last_mut() {
            let Some(&next) = onward.next() else {
                marks[*node] = Mark::Done;
                sorted.order.push(*node);
                path.pop();
                continue;
            };
            match marks[next] {
                Mark::Unseen => {
                    marks[next] = Mark::Open(path.len());
                    path.push((next, edges[next].as_ref().iter()));
                }
                Mark::Open(depth) => {
                    marks[next] = Mark::Done;
                    let nodes =
                        path[depth..].iter().take(LONGEST_NAMED).map(|step| step.0).collect();
                    sorted.cycles.push(Cycle { nodes, length: path.len() - depth });
                }
                Mark::Done => {}
            }
        }
    }
    sorted
}
