//! Which nodes a scene needs, in an order that has parents first.

use crate::fault::{Result, Within, ensure, invalid};
use crate::limits::{self, MAX_DEPTH};
use crate::schema::{Document, Scene, Whole};

pub struct Placed {
    /// Its index in the file.
    pub node: Whole,
    /// Its parent's place in [`Tree::nodes`].
    pub parent: Option<usize>,
    /// Whether it is in the scene. Others are there only to move a joint.
    pub in_scene: bool,
    /// Whether its mesh and light show.
    pub visible: bool,
}

pub struct Tree {
    /// Depth first, in the scene's order.
    pub nodes: Vec<Placed>,
    /// Each of the file's nodes' place in `nodes`.
    pub places: Vec<Option<usize>>,
}

impl Tree {
    /// Without a scene, every node is shown.
    pub fn new(document: &Document, scene: Option<&Scene>) -> Result<Self> {
        let parents = parents(document)?;
        let tops: Vec<Whole> = (0..parents.len()).filter(|&node| parents[node].is_none()).map(Whole).collect();
        let listed = scene.map_or(&tops[..], |scene| &scene.nodes);
        let mut in_scene = vec![false; parents.len()];
        for &root in listed {
            document.nodes.at(root).within("the", "scene")?;
            in_scene[root.0] = true;
        }

        // Some exporters list children as roots too. Those are still reached through their parents, and only once.
        let starts = listed.iter().filter(|root| parents[root.0].is_none()).chain(&tops);
        let order = depth_first(document, starts.copied())?;
        let mut visible = vec![true; parents.len()];
        for &node in &order {
            let own = document.nodes[node].extensions.visibility.as_ref().and_then(|it| it.visible).unwrap_or(true);
            visible[node] = own && parents[node].is_none_or(|parent| visible[parent]);
            in_scene[node] |= parents[node].is_some_and(|parent| in_scene[parent]);
        }

        let needed = with_joints_and_ancestors(document, &in_scene, &order, &parents)?;
        let mut tree = Self { nodes: Vec::new(), places: vec![None; parents.len()] };
        for node in order.into_iter().filter(|&node| needed[node]) {
            tree.places[node] = Some(tree.nodes.len());
            let (parent, in_scene) = (parents[node].and_then(|parent| tree.places[parent]), in_scene[node]);
            tree.nodes.push(Placed { node: Whole(node), parent, in_scene, visible: in_scene && visible[node] });
        }
        Ok(tree)
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    let mut shared = None;
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in node.children.iter() {
            document.nodes.at(child).within("node", parent)?;
            if let Some(other) = parents[child.0].replace(parent).filter(|&other| other != parent) {
                shared.get_or_insert((child, other, parent));
            }
        }
    }
    match shared {
        Some((child, first, second)) => Err(invalid!(
            "node {child} is a child of both node {first} and node {second}; nodes must form a tree, with no cycle"
        )),
        None => Ok(parents),
    }
}

/// Every node, each of which has one parent at most.
fn depth_first(document: &Document, tops: impl DoubleEndedIterator<Item = Whole>) -> Result<Vec<usize>> {
    let (mut order, mut seen) = (Vec::with_capacity(document.nodes.len()), vec![false; document.nodes.len()]);
    let mut stack: Vec<(Whole, usize)> = tops.rev().map(|top| (top, 1)).collect();
    while let Some((Whole(node), depth)) = stack.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            limits::check(depth, MAX_DEPTH, "levels of nested nodes")?;
            order.push(node);
            stack.extend(document.nodes[node].children.iter().rev().map(|&child| (child, depth + 1)));
        }
    }
    let unreached = seen.iter().position(|&seen| !seen);
    ensure!(unreached.is_none(), "node {} is in or under a cycle of nodes", unreached.unwrap_or_default());
    Ok(order)
}

fn with_joints_and_ancestors(
    document: &Document,
    in_scene: &[bool],
    order: &[usize],
    parents: &[Option<usize>],
) -> Result<Vec<bool>> {
    let (mut needed, mut skins_seen) = (in_scene.to_vec(), vec![false; document.skins.len()]);
    for &node in order.iter().filter(|&&node| in_scene[node]) {
        let Some(index) = document.nodes[node].skin else { continue };
        let skin = document.skins.at(index).within("node", node)?;
        if !std::mem::replace(&mut skins_seen[index.0], true) {
            for &joint in &skin.joints {
                document.nodes.at(joint).within("skin", index)?;
                needed[joint.0] = true;
            }
        }
    }
    for &node in order.iter().rev() {
        if let Some(parent) = parents[node] {
            needed[parent] |= needed[node];
        }
    }
    Ok(needed)
}
