/**
 * Models differ in how close they put any two texts: 0.1 for one, 0.75 for another. A query's cosines to these, which
 * describe no likely tool, show what chance looks like with the model at hand.
 */
export const UNRELATED: readonly string[] = [
  "shear sheep: Shear the flock's wool before the summer.",
  "tune organ: Tune the pipes of a church organ.",
  "glaze pot: Glaze and fire a clay pot in the kiln.",
  "splice rope: Splice two lengths of rope for a mooring line.",
  "prune vines: Prune the vines of a vineyard in winter.",
  "shoe horse: Fit new shoes to a horse's hooves.",
  "polish lens: Grind and polish the mirror of a telescope.",
  "thatch roof: Repair a thatched roof with bundles of reed.",
  "smoke hive: Calm a hive of bees and lift out the frames.",
  "wind clock: Wind the tower clock and oil its gears.",
  "dye yarn: Dye a skein of yarn with indigo.",
  "dredge canal: Dredge the silt from a canal lock.",
  "carve spoon: Carve a spoon from a piece of birch.",
  "ring birds: Put a numbered ring on the leg of a migrating bird.",
  "cast bell: Pour molten bronze into the mould of a bell.",
  "wax skis: Wax a pair of skis for wet snow.",
  "sweep chimney: Sweep the soot out of a chimney.",
  "sort fossils: Label the fossils in a museum drawer.",
  "fold crane: Fold a square of paper into a crane.",
  "salt fish: Salt herring and pack them in barrels.",
  "lay bricks: Mix mortar and lay a course of bricks.",
  "string bow: String an archer's bow and fletch the arrows.",
  "mend net: Mend the holes in a trawler's net.",
  "juggle clubs: Rehearse a juggling act for the circus.",
];
