# Generates the operation tables from the installed SPIRV-Headers. This happens while configuring,
# so that the headers exist for linters and editors too, and again whenever an input changes.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_path(NACRE_GRAMMAR_DIR spirv.core.grammar.json PATH_SUFFIXES spirv/unified1 REQUIRED
          DOC "The folder of SPIRV-Headers that holds spirv.core.grammar.json")

set(NACRE_GENERATED "${PROJECT_BINARY_DIR}/generated")
set(generator "${PROJECT_SOURCE_DIR}/src/ir/generate_tables.py")
set(table "${PROJECT_SOURCE_DIR}/src/ir/ops.txt")
execute_process(COMMAND "${Python3_EXECUTABLE}" "${generator}" "${NACRE_GRAMMAR_DIR}" "${table}" "${NACRE_GENERATED}"
                COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             "${generator}" "${table}" "${NACRE_GRAMMAR_DIR}/spirv.core.grammar.json")
