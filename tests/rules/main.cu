/**
 * @file
 * usage: rules [TOPIC | CASE]
 *
 * Prints `case: codes` for each case that is asked for. Several run at once, since a card takes
 * most of a second to start in each process.
 */
#include "rule.cuh"

#include <stdio.h>
#include <string.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

enum { AT_ONCE = 8, TIME_LIMIT_S = 60 };

struct rule {
    std::string topic, name;
    void (*run)(void);
    pid_t process;
    FILE *words; /**< A pipe from the case's process. */
};

static std::vector<rule> &rules()
{
    static std::vector<rule> all;

    return all;
}

int register_rule(const char *file, const char *name, void (*run)(void))
{
    const std::string path = file, base = path.substr(path.rfind('/') + 1);

    rules().push_back({base.substr(0, base.find('.')), name, run, 0, NULL});
    return (int)rules().size();
}

static int words_to_parent;

void see(const char *word)
{
    dprintf(words_to_parent, " %s", word);
}

void see(cudaError_t code)
{
    const char *name = cudaGetErrorName(code);

    see(name + (strncmp(name, "cudaError", 9) == 0 ? 9 : strncmp(name, "cuda", 4) == 0 ? 4 : 0));
}

void see_number(long long value)
{
    see(std::to_string(value).c_str());
}

void see_hash(const void *on_device, size_t bytes)
{
    std::vector<unsigned char> copy(bytes);
    const cudaError_t error = cudaMemcpy(copy.data(), on_device, bytes, cudaMemcpyDeviceToHost);
    unsigned hash = 2166136261; // FNV-1a.

    for (unsigned char byte : copy)
        hash = (hash ^ byte) * 16777619;
    if (error != cudaSuccess)
        see(error);
    else
        see_number(hash);
}

char *device_zeros(size_t bytes)
{
    char *zeros = NULL;

    cudaMalloc(&zeros, bytes);
    cudaMemset(zeros, 0, bytes);
    cudaDeviceSynchronize();
    return zeros;
}

/** The parent never calls CUDA, since a child could not use a context that it has inherited. */
static void start(rule *r)
{
    int ends[2];

    if (pipe(ends) != 0 || (r->process = fork()) < 0) {
        perror("rules");
        exit(1);
    }
    if (r->process == 0) {
        words_to_parent = ends[1];
        alarm(TIME_LIMIT_S);
        r->run();
        _exit(0);
    }
    close(ends[1]);
    r->words = fdopen(ends[0], "r");
}

static void finish(const rule *r)
{
    std::string line = r->name + ":";
    int status = 0;

    for (int letter; (letter = fgetc(r->words)) != EOF;)
        line += (char)letter;
    fclose(r->words);
    waitpid(r->process, &status, 0);
    puts((line + (status == 0 ? "" : WIFSIGNALED(status) ? " (crashes)" : " (exits)")).c_str());
    fflush(stdout);
}

int main(int argc, char **argv)
{
    std::vector<rule> chosen;

    for (const rule &r : rules())
        if (argc < 2 || r.topic == argv[1] || r.name == argv[1])
            chosen.push_back(r);
    for (size_t started = 0, done = 0; done < chosen.size(); done++) {
        while (started < chosen.size() && started < done + AT_ONCE)
            start(&chosen[started++]);
        finish(&chosen[done]);
    }
    return chosen.empty() ? 2 : 0;
}
