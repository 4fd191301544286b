#include "flow/walks/clusters.h"

static unsigned index_in(const fc_cluster *cluster, uint32_t node)
{
    unsigned index = 0;
    while (index < cluster->count && cluster->nodes[index] != node) {
        index++;
    }
    return index;
}

static bool may_join(const fc_network *network, const fc_cluster *cluster, uint32_t node)
{
    /* More colours give far more colourings to enumerate, and walks that are damped anyway. */
    const unsigned most = network->colors > 5 ? FC_MOST_CLUSTER_NODES - 2 : FC_MOST_CLUSTER_NODES;
    bool may = cluster->count < most && network->nodes[node].kind == FC_PLAIN_KIND &&
               !fc_has_sink(&network->nodes[node]);
    for (unsigned i = 0; i < cluster->outer_count; i++) {
        may = may && fc_node_of(fc_across(network, cluster->outer[i])) != node;
    }
    return may;
}

/* Each slot in turn, from the cluster's slot `next`, takes in its neighbour or becomes outer. */
static bool complete(const fc_network *network, fc_cluster *cluster, unsigned next,
                     unsigned inner_slots)
{
    if (next == 3 * cluster->count) {
        return cluster->outer_count > 0 && inner_slots / 2 > cluster->count;
    }
    const uint32_t slot = fc_slot(cluster->nodes[next / 3], next % 3);
    const uint32_t node = fc_node_of(fc_across(network, slot));
    if (node == 0 || index_in(cluster, node) < cluster->count) {
        return complete(network, cluster, next + 1, inner_slots + (node != 0));
    }
    if (cluster->outer_count < 3) {
        cluster->outer[cluster->outer_count++] = slot;
        if (complete(network, cluster, next + 1, inner_slots)) {
            return true;
        }
        cluster->outer_count--;
    }
    if (may_join(network, cluster, node)) {
        cluster->nodes[cluster->count++] = node;
        if (complete(network, cluster, next + 1, inner_slots + 1)) {
            return true;
        }
        cluster->count--;
    }
    return false;
}

bool fourcolor__find_cluster(const fc_network *network, uint32_t node, fc_cluster *cluster)
{
    *cluster = (fc_cluster){.nodes = {node}};
    cluster->count = may_join(network, cluster, node);
    return cluster->count > 0 && complete(network, cluster, 0, 0);
}

typedef struct tally {
    const fc_cluster *cluster;
    unsigned colors;
    unsigned neighbors[FC_MOST_CLUSTER_NODES]; /* bit sets of indices */
    unsigned ports[3];                         /* indices */
    unsigned color[FC_MOST_CLUSTER_NODES];
    /* Colourings up to renaming, by the colours used. Bit i of the first index is set if the two
     * ports other than i have one colour. */
    uint32_t counts[8][FC_MOST_CLUSTER_NODES + 1];
} tally;

static void color_from(tally *work, unsigned index, unsigned used)
{
    if (index == work->cluster->count) {
        unsigned alike = 0;
        for (unsigned port = 0; port < 3; port++) {
            const unsigned one = work->color[work->ports[fc_next_port(port)]];
            alike |= (unsigned)(one == work->color[work->ports[fc_previous_port(port)]]) << port;
        }
        work->counts[alike][used]++;
        return;
    }
    unsigned taken = 0;
    for (unsigned earlier = 0; earlier < index; earlier++) {
        taken |= (work->neighbors[index] >> earlier & 1) << work->color[earlier];
    }
    for (unsigned color = 0; color <= used && color < work->colors; color++) {
        if (!(taken >> color & 1)) {
            work->color[index] = color;
            color_from(work, index + 1, used + (color == used));
        }
    }
}

/* The chance that uniform colours are proper, and alike at the ports in just this way. */
static fc_interval chance_of(const tally *work, unsigned alike)
{
    fc_interval chance = fc_point(0);
    fc_interval namings = fc_point(1);
    for (unsigned used = 1; used <= work->cluster->count; used++) {
        namings = fc_mul(namings, fc_point(work->colors + 1.0 - used));
        chance = fc_add(chance, fc_mul(namings, fc_point(work->counts[alike][used])));
    }
    for (unsigned i = 0; i < work->cluster->count; i++) {
        chance = fc_div(chance, fc_point(work->colors));
    }
    return chance;
}

/* Ports that the cluster lacks stand at its first node. No edge is ever joined to them. */
static unsigned count_colorings(const fc_network *network, tally *work)
{
    const fc_cluster *cluster = work->cluster;
    unsigned inner_slots = 0;
    for (unsigned i = 0; i < 3 * cluster->count; i++) {
        const uint32_t across = network->nodes[cluster->nodes[i / 3]].across[i % 3];
        const unsigned index = index_in(cluster, fc_node_of(across));
        work->neighbors[i / 3] |= 1U << index;
        inner_slots += index < cluster->count;
    }
    for (unsigned port = 0; port < cluster->outer_count; port++) {
        work->ports[port] = index_in(cluster, fc_node_of(cluster->outer[port]));
    }
    color_from(work, 0, 0);
    return inner_slots / 2;
}

fc_interval fourcolor__cluster_gadget(const fc_network *network, const fc_cluster *cluster,
                                      fc_gadget *gadget)
{
    tally work = {.cluster = cluster, .colors = network->colors};
    const unsigned edges = count_colorings(network, &work);
    const double q = network->colors;
    const fc_interval all_alike = chance_of(&work, 7);
    fc_interval proper = fc_add(all_alike, chance_of(&work, 0));
    for (unsigned port = 0; port < 3; port++) {
        proper = fc_add(proper, chance_of(&work, 1U << port));
    }
    /* The density is 1 + (q - 1) (the passes + (q - 2) the branch) where all ports are alike. */
    fc_interval rest = fc_sub(fc_mul(fc_div(all_alike, proper), fc_point(q * q)), fc_point(1));
    rest = fc_div(rest, fc_point(q - 1));
    for (unsigned port = 0; port < 3; port++) {
        const fc_interval alike = fc_div(fc_add(all_alike, chance_of(&work, 1U << port)), proper);
        gadget->pass[port] =
            fc_div(fc_sub(fc_mul(alike, fc_point(q)), fc_point(1)), fc_point(q - 1));
        rest = fc_sub(rest, gadget->pass[port]);
    }
    gadget->branch = fc_div(rest, fc_point(q - 2));
    for (unsigned edge = 0; edge < edges; edge++) {
        proper = fc_mul(proper, fc_ratio(q, q - 1));
    }
    return proper;
}
