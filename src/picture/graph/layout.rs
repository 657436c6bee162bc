//! Where the nodes of a graph go: edges pull, and nodes push each other away.

use fjadra::{Collide, Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};

use crate::runtime::limits::{Halt, poll};

/// Nodes times steps. A small graph can afford to cool slowly, which leaves fewer crossings.
const EFFORT: usize = 300_000;
const FEWEST_STEPS: usize = 150;
const MOST_STEPS: usize = 2000;

/// The middle of each node, in heights of a letter. `radii` are the room that each needs.
pub fn places(radii: &[f64], edges: &[(usize, usize)]) -> Result<Vec<[f64; 2]>, Halt> {
    /// The simulation's unit is a pixel.
    const LETTER: f64 = 10.0;
    let steps = (EFFORT / radii.len().max(1)).clamp(FEWEST_STEPS, MOST_STEPS);
    let widest = radii.iter().copied().fold(0.0, f64::max) * LETTER;
    let length = 2.0 * widest + 2.0 * LETTER;
    let mut simulation = SimulationBuilder::new()
        .with_alpha_decay(1.0 - 0.01_f64.powf(1.0 / steps as f64))
        .with_velocity_decay(0.8)
        .build(radii.iter().map(|_| Node::default()))
        .add_force("edges", Link::new(edges.iter().copied()).distance(length))
        .add_force("nodes", ManyBody::new().strength(-length * length / 36.0))
        .add_force("x", PositionX::new().strength(0.008))
        .add_force("y", PositionY::new().strength(0.016));
    for step in 0..steps {
        // Until it is untangled, nodes must pass through each other.
        if step == steps * 3 / 4 {
            let radii = radii.to_vec();
            let apart = Collide::new().radius(move |node| radii[node] * LETTER + LETTER / 2.0);
            simulation = simulation.add_force("labels", apart);
        }
        poll()?;
        simulation.tick(1);
    }
    Ok(simulation.positions().map(|place| place.map(|length| length / LETTER)).collect())
}
