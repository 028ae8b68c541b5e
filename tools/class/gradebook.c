#include "class/gradebook.h"

#include "host/csv_table.h"

/** Returns the new row. Only a class that is not Canvas's gets the columns for Moodle. */
static size_t add_person(csv_table *rows, const enrolment *e, bool is_for_canvas)
{
    const size_t row = csv_table_add_row(rows);

    csv_table_set(rows, row, "Student", e->name);
    csv_table_set(rows, row, "ID", e->id);
    csv_table_set(rows, row, "SIS User ID", e->sis_id);
    csv_table_set(rows, row, "SIS Login ID", e->login);
    csv_table_set(rows, row, "Section", e->section);
    if (!is_for_canvas) {
        csv_table_set(rows, row, "Username", e->login);
        csv_table_set(rows, row, "ID number", e->id_number);
        csv_table_set(rows, row, "Email address", e->email);
    }
    return row;
}

void gradebook_write(const char *file, const class_work *c, const points_table *t)
{
    csv_table rows = {0};
    bool is_for_canvas = true, has_canvas_ids = false;

    FOR_STUDENTS(s, c)
    {
        const enrolment *e = s->enrolled;

        has_canvas_ids |= s->platform == CANVAS || (e != NULL && has_text(e->sis_id));
        is_for_canvas &=
            s->platform != MOODLE && (e == NULL || !(has_text(e->email) || has_text(e->id_number)));
    }
    is_for_canvas |= has_canvas_ids;
    if (has_canvas_ids) { // Moodle would take this row for a student whom it does not know.
        const size_t row = add_person(&rows, &(enrolment){"Points Possible"}, true);

        for (const exercise *e = c->exercises.first; e < c->exercises.first + c->exercises.count;
             e++)
            csv_table_set(&rows, row, e->id, points_text(points_possible(t, e)));
        csv_table_set(&rows, row, "Total", points_text(class_points_possible(c, t)));
    }
    FOR_STUDENTS(s, c)
    {
        enrolment person = s->enrolled != NULL ? *s->enrolled : (enrolment){s->name};

        if (s->mismatch != NULL)
            continue;
        if (s->platform == CANVAS)
            person.id = s->platform_id;

        const size_t row = add_person(&rows, &person, is_for_canvas);
        for (const submission *item = s->submissions; item < s->submissions + c->exercises.count;
             item++)
            csv_table_set(&rows, row, item->exercise->id, points_text(points_earned(t, item)));
        csv_table_set(&rows, row, "Total", points_text(class_points_earned(c, s, t)));
    }
    csv_table_write(&rows, file);
    csv_table_free(&rows);
}
