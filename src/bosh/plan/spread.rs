//! Gives a zone to each static IP whose subnet spans several, so that the group's networks agree.
//!
//! An instance takes one IP from each network, so every network must have as many IPs in a zone as
//! every other. The director tries each IP's zones in turn, least used first, and backtracks. This
//! finds the same answer without backtracking, by passing over a zone that would leave no solution.
//! That test is exact for two networks in up to [`MOST_ZONES_IN_FULL`] zones.

/// The positions, in the group's `azs`, of the zones that an IP can be in, in its subnet's order.
pub(super) type Choices = Vec<usize>;

/// Beyond this, only single zones are weighed against the rest, since the sets of zones double with each.
const MOST_ZONES_IN_FULL: usize = 8;

/// Narrows each IP of each network to one zone.
pub(super) fn narrow(networks: &mut [Vec<Choices>], zones: usize) {
    let mut cuts = if networks.len() > 1 { Cut::all(networks, zones) } else { Vec::new() };
    let mut load = vec![0_usize; zones];
    for (network, ips) in networks.iter_mut().enumerate() {
        let total = ips.len();
        for choices in ips {
            if choices.len() > 1 {
                choices.sort_by_key(|&zone| load[zone]);
                let fits = |zone: &usize| cuts.iter().all(|cut| cut.allows(network, choices, *zone, total));
                let zone = choices.iter().copied().find(fits).unwrap_or(choices[0]);
                for cut in &mut cuts {
                    cut.record(network, choices, zone);
                }
                *choices = vec![zone];
            }
            if let Some(&zone) = choices.first() {
                load[zone] += 1;
            }
        }
    }
}

/// A division of the zones into two sides. The IPs that one network must have on one side, and those
/// that any network must have on the other, cannot add up to more than the number of instances.
struct Cut {
    /// The side of each zone: 0 or 1.
    sides: Vec<usize>,
    /// For each network, how many of its IPs can only be on each side.
    confined: Vec<[usize; 2]>,
}

impl Cut {
    fn all(networks: &[Vec<Choices>], zones: usize) -> Vec<Self> {
        let divisions: Vec<Vec<usize>> = if zones <= MOST_ZONES_IN_FULL {
            (1..(1_usize << zones) / 2).map(|set| (0..zones).map(|zone| set >> zone & 1).collect()).collect()
        } else {
            (0..zones).map(|alone| (0..zones).map(|zone| usize::from(zone == alone)).collect()).collect()
        };
        divisions.into_iter().map(|sides| Self::new(sides, networks)).collect()
    }

    fn new(sides: Vec<usize>, networks: &[Vec<Choices>]) -> Self {
        let mut cut = Self { sides, confined: vec![[0, 0]; networks.len()] };
        for (network, ips) in networks.iter().enumerate() {
            for choices in ips {
                if let Some(side) = cut.only_side(choices) {
                    cut.confined[network][side] += 1;
                }
            }
        }
        cut
    }

    fn only_side(&self, choices: &[usize]) -> Option<usize> {
        let side = self.sides[*choices.first()?];
        choices.iter().all(|&zone| self.sides[zone] == side).then_some(side)
    }

    fn allows(&self, network: usize, choices: &[usize], zone: usize, total: usize) -> bool {
        let side = self.sides[zone];
        let across = self.confined.iter().map(|counts| counts[1 - side]).max().unwrap_or(0);
        self.only_side(choices).is_some() || self.confined[network][side] + across < total
    }

    fn record(&mut self, network: usize, choices: &[usize], zone: usize) {
        if self.only_side(choices).is_none() {
            self.confined[network][self.sides[zone]] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(networks: &[Vec<Choices>]) -> bool {
        let sorted = |ips: &Vec<Choices>| {
            let mut ips = ips.clone();
            ips.sort();
            ips
        };
        sorted(&networks[0]) == sorted(&networks[1])
    }

    /// The first solution in the director's order of search.
    fn backtrack(networks: &[Vec<Choices>], zones: usize) -> Option<Vec<Vec<Choices>>> {
        let mut load = vec![0; zones];
        for (network, ips) in networks.iter().enumerate() {
            for (position, choices) in ips.iter().enumerate() {
                if let [only] = choices.as_slice() {
                    load[*only] += 1;
                    continue;
                }
                let mut order = choices.clone();
                order.sort_by_key(|&zone| load[zone]);
                return order.into_iter().find_map(|zone| {
                    let mut tried = networks.to_vec();
                    tried[network][position] = vec![zone];
                    backtrack(&tried, zones)
                });
            }
        }
        agree(networks).then(|| networks.to_vec())
    }

    #[test]
    fn two_networks_get_the_zones_that_backtracking_finds() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut solved = 0;
        for _ in 0..400 {
            let (zones, instances) = (random.usize(2..=4), random.usize(1..=4));
            let mut choices = |_| {
                let mut all: Choices = (0..zones).collect();
                random.shuffle(&mut all);
                all.truncate(random.usize(1..=zones));
                all
            };
            let given: Vec<Vec<Choices>> =
                (0..2).map(|_| (0..instances).map(&mut choices).collect()).collect();
            let mut narrowed = given.clone();
            narrow(&mut narrowed, zones);
            let expected = backtrack(&given, zones);
            solved += usize::from(expected.is_some());
            assert_eq!(agree(&narrowed).then_some(narrowed), expected, "{given:?}");
        }
        assert!(solved > 100);
    }
}
