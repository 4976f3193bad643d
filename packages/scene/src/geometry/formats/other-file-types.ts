const EXPORT = "Export it as STL, 3MF or STEP.";
const EXPORT_JOB =
  "Export the job from Magics or your build processor as 3MF, ILT or .cli, or its parts as STL";

/** By extension: formats that people bring and that cannot be read, and what to say of each. */
export const UNREADABLE_TYPES = new Map([
  ...Object.entries({
    ".slm": "an SLM Solutions build file",
    ".sli": "an EOS slice file",
    ".openjz": "an EOSPRINT job",
    ".eosjob": "an EOSPRINT job",
    ".mtt": "a Renishaw build file",
    ".cls": "a Concept Laser slice file",
    ".magics": "a Magics project",
  }).map(([extension, what]): [string, string] => [
    extension,
    `it is ${what}, a closed format. ${EXPORT_JOB}.`,
  ]),
  ...Object.entries({
    SolidWorks: [".sldprt", ".sldasm"],
    Inventor: [".ipt", ".iam"],
    Fusion: [".f3d"],
    CATIA: [".catpart", ".catproduct"],
    "NX or Creo": [".prt"],
    Parasolid: [".x_t", ".x_b"],
    Rhino: [".3dm"],
    FreeCAD: [".fcstd"],
    nTop: [".ntop"],
  }).flatMap(([program, extensions]) =>
    extensions.map((extension): [string, string] => [
      extension,
      `it is in the format of ${program}. ${EXPORT}`,
    ]),
  ),
  [".stpz", "it is a compressed STEP file. Unpack it first."],
  ...[".igs", ".iges", ".ply", ".amf", ".slc", ".jt", ".sat"].map((extension): [string, string] => [
    extension,
    `${extension} files are not supported. ${EXPORT}`,
  ]),
]);

/** How files begin that are often saved under a model's name, read as Latin-1, and what to say of each. */
const SIGNATURES: [RegExp, string][] = [
  [
    /^version https:\/\/git-lfs/,
    'it is a Git LFS pointer, not the model. Fetch the model with "git lfs pull".',
  ],
  [/^\W*<(!doctype html|html|head|body)/i, "it is a web page, not a model. Download the raw file."],
  [/^(\xff\xfe|\xfe\xff)/, "it is UTF-16 text. Save it as UTF-8 or ASCII."],
  [/^ply\s+format/, `it is a PLY file. ${EXPORT}`],
  [/^glTF/, `it is a glTF file. ${EXPORT}`],
  [/^.\x8b/s, "it is compressed with gzip. Unpack it first."],
];

/** What a file that could not be read really is, if that is plain from its first bytes. */
export function explainOtherType(bytes: Buffer, extension: string): string | undefined {
  const head = bytes.toString("latin1", 0, 256);
  if (![".3mf", ".ilt"].includes(extension) && head.startsWith("PK\x03\x04")) {
    return "it is a ZIP archive. Unpack it, or name it .3mf or .ilt if it is one of those.";
  }
  if (extension !== ".stl" && /^\W*solid\b.*\s+facet\s/i.test(head))
    return "it is an STL file. Name it .stl.";
  if (!/^\.ste?p$/.test(extension) && /^\W*ISO-10303-21/.test(head))
    return "it is a STEP file. Name it .step.";
  return SIGNATURES.find(([start]) => start.test(head))?.[1];
}
