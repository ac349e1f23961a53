/** Prints the public names of the JavaScript client in a checkout, as TypeScript reads them from its JSDoc. */

import ts from "typescript";

const files = ["upcount.js", "types.d.ts"].map((name) => `${process.argv[2]}/clients/js/${name}`);
const options = { allowJs: true, strict: true, module: ts.ModuleKind.Preserve, lib: ["lib.es2023.d.ts"], types: [] };
const program = ts.createProgram(files, options);
const checker = program.getTypeChecker();
const [library, types] = files.map((file) => {
  const module = checker.getSymbolAtLocation(/** @type {ts.SourceFile} */ (program.getSourceFile(file)));
  return checker.getExportsOfModule(/** @type {ts.Symbol} */ (module));
});

/** @param {ts.Symbol} symbol */
const isOfTheClient = (symbol) =>
  symbol.declarations?.some((one) => /clients\/js\/\w+\.js$/.test(one.getSourceFile().fileName));

/** Each parameter's place, and the options that it takes. @param {readonly ts.Signature[]} signatures */
function* parameters(signatures) {
  for (const [index, parameter] of (signatures[0]?.parameters ?? []).entries()) {
    const declaration = /** @type {ts.ParameterDeclaration} */ (parameter.valueDeclaration);
    const type = checker.getTypeOfSymbol(parameter).getNonNullableType();
    const names = type.getProperties().filter(isOfTheClient);
    if (names.length && !type.isClass()) yield* names.map(({ name }) => `${index + 1} {${name}}`);
    else yield `${index + 1} ${ts.isIdentifier(declaration.name) ? parameter.name : "{}"}`;
    if (!checker.isOptionalParameter(declaration)) yield `requires ${index + 1}`;
  }
}

/** @type {[string, string[]][]} */
const facts = types.map(({ name }) => [`javascript type ${name}`, []]);
for (const exported of library) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const [subject, type] = [`javascript ${exported.name}`, checker.getTypeOfSymbol(symbol)];
  facts.push([subject, [...parameters([...type.getConstructSignatures(), ...type.getCallSignatures()])]]);
  for (const member of checker.getDeclaredTypeOfSymbol(symbol).getProperties().filter(isOfTheClient)) {
    const name = checker.symbolToString(member);
    if (!name.startsWith("#"))
      facts.push([`${subject}.${name}`, [...parameters(checker.getTypeOfSymbol(member).getCallSignatures())]]);
  }
}
console.log(JSON.stringify(facts));
