//! Which edges of a function control can take, once some are known never to be taken, and the removal of the rest.
//!
//! One dead edge can make others dead that are far from it. Clang runs the destructors of a scope in one block, and
//! a `switch` on a slot of its own says where to go on. Here the only way to `%cleanup.cont` is from `%if.end`:
//!
//! ```llvm
//! if.else: store i32 1, ptr %cleanup.dest.slot  ; return
//!          br label %cleanup
//! if.end:  store i32 0, ptr %cleanup.dest.slot  ; the end of the scope
//!          br label %cleanup
//! cleanup: call void @destructor(ptr %local)
//!          %dest = load i32, ptr %cleanup.dest.slot
//!          switch i32 %dest, label %unreachable [i32 0, label %cleanup.cont  i32 1, label %return]
//! ```

use super::{Block, Builder, Opcode, Value};
use std::collections::{HashMap, HashSet};

/// How clang's names for the slots of temporaries start.
const TEMPORARIES: [&str; 5] = ["ref.tmp", "agg.tmp", "tmp.coerce", "cleanup.cond", "cond-cleanup."];

pub type Edges<'c> = HashSet<(Block<'c>, Block<'c>)>;

/// The blocks that `next` leads to from `starts`, and those.
pub fn reachable<'c>(starts: Vec<Block<'c>>, mut next: impl FnMut(Block<'c>) -> Vec<Block<'c>>) -> HashSet<Block<'c>> {
    let (mut seen, mut pending) = (HashSet::new(), starts);
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            pending.extend(next(block));
        }
    }
    seen
}

/// The blocks that control can come to twice, also by a cycle with several entries, which is no loop to LLVM.
pub fn blocks_in_cycles(function: Value) -> HashSet<Block> {
    // Kosaraju's algorithm for strongly connected components.
    let (mut finished, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![(function.entry(), false)]);
    while let Some((block, is_done)) = stack.pop() {
        if is_done {
            finished.push(block);
        } else if seen.insert(block) {
            stack.push((block, true));
            stack.extend(block.successors().into_iter().map(|next| (next, false)));
        }
    }
    let mut found = HashSet::new();
    for root in finished.into_iter().rev() {
        if seen.remove(&root) {
            let component = reachable(vec![root], |block| {
                block.predecessors().into_iter().filter(|earlier| seen.remove(earlier)).collect()
            });
            if component.len() > 1 || root.successors().contains(&root) {
                found.extend(component);
            }
        }
    }
    found
}

/// Whether a slot is used as clang's selector is: it is only set to constants, and only read to switch on.
pub fn is_selector(slot: Value) -> bool {
    let is_word = |value: Value| value.ty().bits() == Some(32);
    let fits = |user: Value| match user.is(Opcode::LLVMStore) {
        true => user.operand(0).is_integer() && is_word(user.operand(0)),
        false => {
            user.is_plain_load()
                && is_word(user)
                && user.each_user().all(|next| user.next() == Some(next) && next.is(Opcode::LLVMSwitch))
        }
    };
    let may_be_named_so = || slot.name().is_empty() || slot.name().starts_with("cleanup.dest.slot");
    slot.is(Opcode::LLVMAlloca) && may_be_named_so() && slot.each_user().all(fits)
}

/// The slot that a `switch` has just loaded its condition from.
fn switched_slot(terminator: Value) -> Option<Value> {
    let load = terminator.previous().filter(|_| terminator.is(Opcode::LLVMSwitch))?;
    (load == terminator.operand(0) && load.is(Opcode::LLVMLoad)).then(|| load.operand(0))
}

#[derive(Default)]
struct Taken<'c> {
    edges: Edges<'c>,
    /// For each block that switches on a selector, the values that come to it.
    selections: HashMap<Block<'c>, HashSet<Value<'c>>>,
}

/// The ways that control can take from `roots`, if it takes none of `never`.
fn taken<'c>(function: Value<'c>, roots: &[Block<'c>], never: &Edges<'c>) -> Taken<'c> {
    let blocks = function.blocks();
    let slots: HashSet<_> = blocks.iter().filter_map(|block| switched_slot(block.terminator())).collect();
    let selectors: HashSet<_> = slots.into_iter().filter(|&slot| is_selector(slot)).collect();
    let mut last_stores = HashMap::new();
    for user in selectors.iter().flat_map(|slot| slot.each_user()).filter(|user| user.is(Opcode::LLVMStore)) {
        last_stores.entry(user.block()).or_insert_with(|| {
            let sets = |one: &Value| one.is(Opcode::LLVMStore) && selectors.contains(&one.operand(1));
            user.block().instructions().into_iter().rfind(sets).map(|store| (store.operand(1), store.operand(0)))
        });
    }

    // A state is a block, with the selector that was last set on the way to it and its value.
    let mut pending: Vec<_> = roots.iter().map(|&root| (root, None)).collect();
    let (mut seen, mut taken) = (HashSet::new(), Taken::default());
    while let Some((block, incoming)) = pending.pop() {
        if !seen.insert((block, incoming)) {
            continue;
        }
        let (terminator, mut known) = (block.terminator(), last_stores.get(&block).copied().flatten().or(incoming));
        let mut successors = block.successors();
        if let Some((_, value)) = known.filter(|&(slot, _)| switched_slot(terminator) == Some(slot)) {
            taken.selections.entry(block).or_default().insert(value);
            let case = terminator.case_for(value);
            successors = vec![case.unwrap_or(successors[0])];
            // Only the default leads on to another clean-up that reads the same value.
            known = known.filter(|_| case.is_none());
        }
        for next in successors.into_iter().filter(|&next| !never.contains(&(block, next))) {
            taken.edges.insert((block, next));
            pending.push((next, known));
        }
    }
    taken
}

/// `never`, and the edges that control could take only after one of those.
pub fn dead_edges<'c>(function: Value<'c>, never: &Edges<'c>) -> Edges<'c> {
    if never.is_empty() {
        return Edges::new();
    }
    let entry = [function.entry()];
    let after = taken(function, &entry, never).edges;
    let mut dead = taken(function, &entry, &Edges::new()).edges;
    dead.retain(|edge| !after.contains(edge));
    dead.extend(never);
    dead
}

/// Makes a terminator lead only to those of its successors that are `live`, of which there is at least one.
fn narrow<'c>(terminator: Value<'c>, live: &[Block<'c>]) {
    if live.iter().all(|&one| one == live[0]) {
        let condition = terminator.condition().filter(|_| switched_slot(terminator).is_some());
        Builder::before(terminator).jump(live[0]);
        terminator.erase();
        condition.filter(|load| load.each_user().next().is_none()).inspect(|load| load.erase());
        return;
    }
    for (index, successor) in terminator.block().successors().into_iter().enumerate() {
        if !live.contains(&successor) {
            terminator.set_successor(index, live[0]);
        }
    }
}

/// Removes the edges in `never`, and the code that only they lead to. A block for which `stays` is true is kept.
pub fn prune<'c>(function: Value<'c>, never: &Edges<'c>, stays: impl Fn(Block<'c>) -> bool) {
    let blocks = function.blocks();
    let is_root = |&block: &Block<'c>| {
        let mut users = block.as_value().each_user().peekable();
        users.peek().is_none() || users.any(|user| !user.is_instruction()) || stays(block)
    };
    let mut roots: Vec<_> = blocks.iter().copied().filter(is_root).collect();
    let after = loop {
        let after = taken(function, &roots, never);
        let reached: HashSet<_> = roots.iter().copied().chain(after.edges.iter().map(|edge| edge.1)).collect();
        // A phi must have a value for each predecessor, and for no other block.
        let feeds_phi = |block: &Block<'c>| block.successors().iter().any(|to| to.has_phi() && reached.contains(to));
        let count = roots.len();
        roots.extend(blocks.iter().copied().filter(|block| !reached.contains(block) && feeds_phi(block)));
        if roots.len() == count {
            break after;
        }
    };
    let before = taken(function, &roots, &Edges::new());
    let mut unswitched = HashMap::new();
    for &block in &blocks {
        let (successors, slot) = (block.successors(), switched_slot(block.terminator()));
        let is_live = |&next: &Block<'c>| after.edges.contains(&(block, next));
        let is_dead = |next: &Block<'c>| before.edges.contains(&(block, *next)) && !is_live(next);
        let live: Vec<_> = successors.iter().copied().filter(is_live).collect();
        let is_last =
            |values: &HashSet<Value<'c>>| values.iter().all(|&one| block.terminator().case_for(one).is_some());
        let is_last = after.selections.get(&block).is_some_and(is_last);
        let has_fewer_ways = before.selections.get(&block) != after.selections.get(&block);
        if !live.is_empty() && (has_fewer_ways || successors.iter().any(is_dead)) {
            let has_one_value = after.selections.get(&block).is_none_or(|values| values.len() == 1);
            if has_one_value || live.iter().any(|&one| one != live[0]) {
                narrow(block.terminator(), &live);
            }
            unswitched.extend(slot.filter(|_| has_one_value && is_last).map(|slot| (block, slot)));
        }
    }
    let kept = reachable(roots, Block::successors);
    let doomed: Vec<_> = blocks.into_iter().filter(|block| !kept.contains(block)).collect();
    // Clang gives a variable its slot even in dead code, but not a temporary.
    let is_temporary =
        |one: &Value| one.is(Opcode::LLVMAlloca) && TEMPORARIES.iter().any(|name| one.name().starts_with(name));
    let code = doomed.iter().flat_map(|block| block.instructions());
    let temporaries: HashSet<_> = code.flat_map(Value::operands).filter(is_temporary).collect();
    for block in &doomed {
        block.instructions().into_iter().rev().for_each(Value::erase);
    }
    Block::erase_all(&doomed);
    let is_unused = |slot: &Value| slot.each_user().next().is_none();
    function
        .entry()
        .instructions()
        .into_iter()
        .filter(|one| temporaries.contains(one))
        .filter(is_unused)
        .for_each(Value::erase);
    drop_lone_stores(function, &unswitched);
}

/// Does what clang does for a clean-up with one way on: if a single store has set the selector so far, it goes.
/// `unswitched` are the blocks that no longer read a selector.
fn drop_lone_stores<'c>(function: Value<'c>, unswitched: &HashMap<Block<'c>, Value<'c>>) {
    let Some(&slot) = unswitched.values().next() else { return };
    let stores: HashSet<_> = slot.each_user().filter(|user| user.is(Opcode::LLVMStore)).map(Value::block).collect();
    let is_read = |store: Value<'c>| {
        let onwards = |block: Block<'c>| block.successors().into_iter().filter(|to| !stores.contains(to)).collect();
        reachable(vec![store.block()], onwards).iter().any(|block| switched_slot(block.terminator()).is_some())
    };
    let mut uses = Vec::new();
    for block in function.blocks() {
        uses.extend(block.instructions().into_iter().filter(|one| one.operands().contains(&slot)));
        if let [store] = uses[..]
            && unswitched.get(&block) == Some(&slot)
            && store.is(Opcode::LLVMStore)
            && !is_read(store)
        {
            store.erase();
            uses.clear();
        }
    }
    if slot.each_user().next().is_none() {
        slot.erase();
    }
}
