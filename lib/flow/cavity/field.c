#include "flow/cavity/field.h"

#include "support/hash.h"

#include <string.h>

enum { MOST_SWEEPS = 120, SWEPT_BATCH = 8192 };

/* Floats hold the messages at a node no better than this. */
static const double SETTLED = 1.5e-6;

typedef struct visiting {
    fc_node_visit *visit;
    void *context;
    uint32_t count, batch;
    fc_tally *tallies; /* by job */
} visiting;

static fourcolor_status visit_batch(void *context, size_t job, unsigned worker)
{
    const visiting *work = context;
    const uint32_t first = 1 + (uint32_t)job * work->batch;
    fc_tally tally = {0, 0};
    for (uint32_t node = first; node < first + work->batch && node <= work->count; node++) {
        const double number = work->visit(work->context, node, worker);
        tally = (fc_tally){tally.sum + number, fc_max(tally.most, number)};
    }
    work->tallies[job] = tally;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__visit_nodes(const fc_field *field, unsigned workers, uint32_t batch,
                                        fc_node_visit *visit, void *context, fc_tally *tally)
{
    fc_memory *memory = &field->run->memory;
    const size_t jobs = (field->network.count + batch - 1) / batch;
    visiting work = {visit, context, field->network.count, batch,
                     fourcolor__allocate(memory, jobs, sizeof(fc_tally))};
    fourcolor_status status =
        work.tallies ? fourcolor__run_jobs(field->run, workers, jobs, visit_batch, &work)
                     : fc_memory_failure(memory);
    *tally = (fc_tally){0, 0};
    for (size_t job = 0; status == FOURCOLOR_OK && job < jobs; job++) {
        tally->sum += work.tallies[job].sum;
        tally->most = fc_max(tally->most, work.tallies[job].most);
        status = fc_poll_at(field->run, job);
    }
    fourcolor__release(memory, work.tallies);
    return status;
}

/* The weights of the node's colours under the messages at all ports but one, and their sum. */
static inline double weigh(const fc_field *field, uint32_t node, unsigned but,
                           double weight[FC_COLORS])
{
    const fc_inbox *inbox = &field->inboxes[node];
    const float *one = inbox->message[fc_next_port(but)];
    const float *other = inbox->message[fc_previous_port(but)];
    for (unsigned c = 0; c < FC_COLORS; c++) {
        weight[c] = field->problem->rules->activity[c] * (inbox->listed[c] * (double)one[c]) *
                    (double)other[c];
    }
    return (weight[0] + weight[1]) + (weight[2] + weight[3]);
}

double fourcolor__belief(const fc_field *field, uint32_t node, double belief[FC_COLORS])
{
    (void)weigh(field, node, 0, belief);
    double norm = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        belief[c] *= field->inboxes[node].message[0][c];
        norm += belief[c];
    }
    for (unsigned c = 0; c < FC_COLORS; c++) {
        belief[c] /= norm;
    }
    return norm;
}

void fourcolor__edge_at(const fc_field *field, uint32_t slot, fc_edge *edge)
{
    const uint32_t across = fc_across(&field->network, slot);
    (void)fourcolor__belief(field, fc_node_of(slot), edge->near);
    (void)fourcolor__belief(field, fc_node_of(across), edge->far);
    double near_gain[FC_COLORS];
    double far_gain[FC_COLORS];
    for (unsigned c = 0; c < FC_COLORS; c++) {
        near_gain[c] = 1.0 / field->inboxes[fc_node_of(slot)].message[fc_port_of(slot)][c];
        far_gain[c] = 1.0 / field->inboxes[fc_node_of(across)].message[fc_port_of(across)][c];
    }
    edge->norm = 0;
    for (unsigned a = 0; a < FC_COLORS; a++) {
        for (unsigned b = 0; b < FC_COLORS; b++) {
            edge->factor[a][b] = a == b ? 0 : near_gain[a] * far_gain[b];
            edge->norm += edge->near[a] * edge->far[b] * edge->factor[a][b];
        }
    }
    const double scale = 1 / edge->norm;
    for (unsigned a = 0; a < FC_COLORS; a++) {
        for (unsigned b = 0; b < FC_COLORS; b++) {
            const bool is_listed = edge->near[a] > 0 && edge->far[b] > 0;
            edge->factor[a][b] = is_listed ? edge->factor[a][b] * scale : 1;
        }
    }
}

static const fc_inbox EMPTY = {{{1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}}, {0}};

typedef struct post {
    const fc_field *field;
    float (*sent)[3][FC_COLORS]; /* by node and port */
} post;

/* Lists are longer than degrees, so no colour is certain, and the messages stay positive. */
static double send_messages(void *context, uint32_t node, unsigned worker)
{
    (void)worker;
    const post *work = context;
    for (unsigned port = 0; port < 3; port++) {
        double weight[FC_COLORS];
        const double scale = 1 / weigh(work->field, node, port, weight);
        for (unsigned c = 0; c < FC_COLORS; c++) {
            work->sent[node][port][c] = (float)(1 - weight[c] * scale);
        }
    }
    return 0;
}

/* Returns the change. */
static double receive_messages(void *context, uint32_t node, unsigned worker)
{
    (void)worker;
    const post *work = context;
    float change[FC_COLORS] = {0};
    for (unsigned port = 0; port < 3; port++) {
        const uint32_t across = work->field->network.nodes[node].across[port];
        float sent[FC_COLORS];
        memcpy(sent, work->sent[fc_node_of(across)][fc_port_of(across)], sizeof sent);
        float *message = work->field->inboxes[node].message[port];
        for (unsigned c = 0; c < FC_COLORS; c++) {
            change[c] += fabsf(sent[c] - message[c]);
            message[c] = sent[c];
        }
    }
    return (change[0] + change[1]) + (change[2] + change[3]);
}

static fourcolor_status settle(post *work)
{
    const fc_field *field = work->field;
    const unsigned threads = field->run->threads;
    memcpy(work->sent[0], EMPTY.message, sizeof EMPTY.message);
    fc_tally change = {0, 1};
    for (unsigned sweep = 0; sweep < MOST_SWEEPS && change.most > SETTLED; sweep++) {
        FC_TRY(fourcolor__visit_nodes(field, threads, SWEPT_BATCH, send_messages, work, &change));
        FC_TRY(
            fourcolor__visit_nodes(field, threads, SWEPT_BATCH, receive_messages, work, &change));
    }
    return FOURCOLOR_OK;
}

/* Nodes have no kind yet, so that field holds their vertices. */
static fourcolor_status number_breadth_first(fc_field *field)
{
    const fc_problem *problem = field->problem;
    fc_node *nodes = field->network.nodes;
    const uint32_t count = field->network.count;
    FC_TRY(fourcolor__fill(field->run, field->node_of, 0, count * sizeof *field->node_of));
    nodes[0] = nodes[1] = (fc_node){.kind = 0};
    uint32_t met = field->node_of[0] = 1;
    for (uint32_t node = 1; node <= count; node++) {
        const uint32_t vertex = nodes[node].kind;
        for (unsigned port = 0; port < fc_degree(problem, vertex); port++) {
            const uint32_t neighbor = fc_neighbors(problem, vertex)[port];
            if (field->node_of[neighbor] == 0) {
                field->node_of[neighbor] = ++met;
                nodes[met] = (fc_node){.kind = neighbor};
            }
            nodes[node].across[port] =
                fc_slot(field->node_of[neighbor], fc_place_among(problem, neighbor, vertex));
        }
        field->inboxes[node] = EMPTY;
        for (unsigned c = 0; c < FC_COLORS; c++) {
            field->inboxes[node].listed[c] = (float)(fc_list(problem, vertex) >> c & 1);
        }
        FC_TRY(fc_poll_at(field->run, node));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__field_build(fc_run *run, const fc_problem *problem, fc_field *field)
{
    const uint32_t count = problem->vertex_count;
    *field = (fc_field){run,
                        problem,
                        {.colors = FC_COLORS, .count = count, .mainland = count},
                        fourcolor__allocate(&run->memory, count, sizeof(uint32_t)),
                        fourcolor__allocate(&run->memory, (size_t)count + 1, sizeof(fc_inbox))};
    field->network.nodes = fourcolor__allocate(&run->memory, (size_t)count + 1, sizeof(fc_node));
    if (!field->node_of || !field->inboxes || !field->network.nodes) {
        return fc_memory_failure(&run->memory);
    }
    FC_TRY(number_breadth_first(field));
    post work = {field, fourcolor__allocate(&run->memory, (size_t)count + 1, sizeof *work.sent)};
    const fourcolor_status status = work.sent ? settle(&work) : fc_memory_failure(&run->memory);
    fourcolor__release(&run->memory, work.sent);
    return status;
}

void fourcolor__field_release(fc_field *field)
{
    if (field->run) {
        fourcolor__release(&field->run->memory, field->node_of);
        fourcolor__release(&field->run->memory, field->inboxes);
        fourcolor__network_release(field->run, &field->network);
    }
    *field = (fc_field){0};
}

fourcolor_status fourcolor__field_fingerprint(const fc_field *field, uint64_t *fingerprint)
{
    *fingerprint = UINT64_C(0x636176697479);
    for (uint32_t node = 1; node <= field->network.count; node++) {
        uint32_t bits[3 * FC_COLORS];
        memcpy(bits, field->inboxes[node].message, sizeof bits);
        for (unsigned i = 0; i < 3 * FC_COLORS; i += 2) {
            *fingerprint = fc_hash(*fingerprint, (uint64_t)bits[i] << 32 | bits[i + 1]);
        }
        FC_TRY(fc_poll_at(field->run, node));
    }
    *fingerprint |= 1;
    return FOURCOLOR_OK;
}
