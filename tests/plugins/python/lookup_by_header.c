/* Reads look-ups that Python saved, with no declaration but the file's own header. */
#include "eos.h"

int main(int argc, char **argv) {
    Eos_sealed sealed;
    const lodge_status status = lodge_open(Eos, &sealed, argv[argc - 1], NULL);
    if (status.code != LODGE_OK) {
        (void)fputs(status.message, stderr);
        return 1;
    }
    const Eos_host_const_reference eos = lodge_view(sealed);
    const Gases_id helium = lodge_id_of_text(eos.names, lodge_id(Names, 0), "helium", 6);
    printf("%g %s\n", lodge_field_value(eos.pressures, lodge_at(eos.table_ids, helium), 0.5, 0.5),
           lodge_attribute(sealed, "pressures", "values"));
    lodge_free(&sealed);
    return 0;
}
