/**
 * @file
 * Tells editors how the course's files and a student's are compiled.
 *
 * A folder gets two compilation databases under `.editor/`. One has clang's options, for clangd,
 * and the other nvcc's, for VS Code's C++ extension. `.clangd` and `.vscode/settings.json` name
 * them.
 */
#ifndef TOOLS_EDITOR_DATABASES_H
#define TOOLS_EDITOR_DATABASES_H

/** Writes the course's databases, and the workspace's if that lies elsewhere. */
void editor_write_databases(void);

#endif
