interface Sizes {
  bedMm: number;
  gridPx: number;
  cameraPx: [width: number, height: number];
}

/** The profile of a tall machine whose camera looks down at a slant, with the bed filling most of its height. */
export function squareMachine({ bedMm, gridPx, cameraPx: [widthPx, heightPx] }: Sizes): object {
  const corner = (across: number, down: number): number[] => [
    widthPx / 2 + across * heightPx,
    down * heightPx,
  ];
  return {
    name: "bench",
    bedMm: [bedMm, bedMm, 600],
    gridPx,
    recoater: { direction: "+x", blade: "soft" },
    gasFlow: "-y",
    camera: {
      widthPx,
      heightPx,
      corners: [corner(-0.42, 0.08), corner(0.42, 0.08), corner(0.48, 0.92), corner(-0.48, 0.92)],
    },
  };
}
