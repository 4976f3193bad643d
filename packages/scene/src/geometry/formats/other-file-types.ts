const EXPORT = "Export it as STL, 3MF or OBJ.";

/** How files begin that are often saved under a model's name, read as Latin-1, and what to say of each. */
const IMPOSTORS: [RegExp, string][] = [
  [
    /^version https:\/\/git-lfs/,
    'it is a Git LFS pointer, not the model. Fetch the model with "git lfs pull".',
  ],
  [/^\W*<(!doctype html|html|head|body)/i, "it is a web page, not a model. Download the raw file."],
  [/^\W*ISO-10303-21/, `it is a STEP file, which holds no triangles. ${EXPORT}`],
  [/^(\xff\xfe|\xfe\xff)/, "it is UTF-16 text. Save it as UTF-8 or ASCII."],
  [/^ply\s+format/, `it is a PLY file. ${EXPORT}`],
  [/^glTF/, `it is a glTF file. ${EXPORT}`],
  [/^.\x8b/s, "it is compressed with gzip. Unpack it first."],
];

/** What a file that could not be read really is, if that is plain from its first bytes. */
export function explainImpostor(bytes: Buffer, extension: string): string | undefined {
  const head = bytes.toString("latin1", 0, 256);
  if (extension !== ".3mf" && head.startsWith("PK\x03\x04")) {
    return "it is a ZIP archive. Unpack it, or name it .3mf if it is a 3MF file.";
  }
  if (extension !== ".stl" && /^\W*solid\b.*\s+facet\s/i.test(head))
    return "it is an STL file. Name it .stl.";
  return IMPOSTORS.find(([start]) => start.test(head))?.[1];
}
