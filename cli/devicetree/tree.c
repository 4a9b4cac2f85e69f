/* SPDX-License-Identifier: MIT */
#include "tree.h"

#include "../cli.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libfdt.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The functions that return an int give 0, an errno, or a negative error of libfdt. */

/* Reads to the end of a file and closes it. Gives EFBIG if that is past TREE_MAX_BYTES. */
static int read_and_close(int file, char *buffer, size_t *size)
{
	ssize_t got = 0;
	char extra;

	*size = 0;
	do {
		*size += (size_t)got;
		got = read(file, buffer + *size, TREE_MAX_BYTES - *size);
	} while (got > 0);

	int error = got < 0 ? errno : 0;
	if (error == 0 && *size == TREE_MAX_BYTES && read(file, &extra, 1) > 0) {
		error = EFBIG;
	}
	close(file);
	return error;
}

static int add_property(void *tree, int folder, const char *name, char *scratch)
{
	int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
	size_t size;

	if (file < 0) {
		/* The kernel keeps properties called security-* from all but root. */
		return errno == EACCES ? 0 : errno;
	}
	int error = read_and_close(file, scratch, &size);
	return error != 0 ? error : fdt_property(tree, name, scratch, (int)size);
}

static mode_t file_type(int folder, const char *name)
{
	struct stat status;

	if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
	    fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
		return 0;
	}
	return status.st_mode & S_IFMT;
}

/* Adds a folder as a node: its files are the properties, which must precede the subnodes. */
static int add_node(void *tree, int parent, const char *path, int depth, char *scratch)
{
	if (depth > TREE_MAX_DEPTH) {
		return ELOOP;
	}
	int folder = openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0) {
		return errno;
	}
	DIR *listing = fdopendir(folder);
	if (listing == NULL) {
		close(folder);
		return ENOMEM;
	}

	const struct dirent *entry;
	int error = fdt_begin_node(tree, depth == 0 ? "" : path);
	while (error == 0 && (entry = readdir(listing)) != NULL) {
		if (file_type(folder, entry->d_name) == S_IFREG) {
			error = add_property(tree, folder, entry->d_name, scratch);
		}
	}
	rewinddir(listing);
	while (error == 0 && (entry = readdir(listing)) != NULL) {
		if (file_type(folder, entry->d_name) == S_IFDIR) {
			error = add_node(tree, folder, entry->d_name, depth + 1, scratch);
		}
	}
	closedir(listing);
	return error != 0 ? error : fdt_end_node(tree);
}

static int flatten(void *tree, const char *path)
{
	char *scratch = malloc(TREE_MAX_BYTES);
	int error = scratch == NULL ? ENOMEM : fdt_create(tree, TREE_MAX_BYTES);

	if (error == 0) {
		error = fdt_finish_reservemap(tree);
	}
	if (error == 0) {
		error = add_node(tree, AT_FDCWD, path, 0, scratch);
	}
	free(scratch);
	return error != 0 ? error : fdt_finish(tree);
}

static int read_blob(void *tree, const char *path)
{
	int file = open(path, O_RDONLY | O_CLOEXEC);
	size_t size;

	if (file < 0) {
		return errno;
	}
	int error = read_and_close(file, tree, &size);
	if (error != 0) {
		return error;
	}
	if (size < sizeof(fdt32_t) || fdt_magic(tree) != FDT_MAGIC) {
		return -FDT_ERR_BADMAGIC;
	}
	if (size < sizeof(struct fdt_header) || size < fdt_totalsize(tree)) {
		return -FDT_ERR_TRUNCATED;
	}
	/* Older versions name their nodes differently, and no Zynq has had one. */
	if (fdt_version(tree) < FDT_LAST_SUPPORTED_VERSION) {
		return -FDT_ERR_BADVERSION;
	}
	return fdt_check_full(tree, size);
}

static int check_depth(const void *tree)
{
	int depth = 0;

	for (int node = 0; node >= 0 && depth >= 0; node = fdt_next_node(tree, node, &depth)) {
		if (depth > TREE_MAX_DEPTH) {
			return ELOOP;
		}
	}
	return 0;
}

static bool is_overlay(const void *tree)
{
	for (int node = fdt_first_subnode(tree, 0); node >= 0;
	     node = fdt_next_subnode(tree, node)) {
		if (fdt_subnode_offset(tree, node, "__overlay__") >= 0) {
			return true;
		}
	}
	return false;
}

static void explain(const char *path, int error)
{
	if (error == -FDT_ERR_BADMAGIC) {
		report_error("%s is not a device-tree blob", path);
	} else if (error == -FDT_ERR_TRUNCATED) {
		report_error("%s is a truncated device-tree blob", path);
	} else if (error == EFBIG || error == -FDT_ERR_NOSPACE) {
		report_error("%s is over the limit of %d MiB for a device tree", path,
			     TREE_MAX_BYTES >> 20);
	} else if (error == ELOOP) {
		report_error("%s is over the limit of %d levels for a device tree", path,
			     TREE_MAX_DEPTH);
	} else if (error < 0) {
		report_error("%s is a damaged device-tree blob (%s)", path, fdt_strerror(error));
	} else {
		report_error("cannot read the device tree %s: %s", path, strerror(error));
	}
}

void *tree_load(const char *path)
{
	void *tree = calloc(1, TREE_MAX_BYTES);
	struct stat status;
	int error = ENOMEM;

	if (tree != NULL) {
		bool folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);

		error = folder ? flatten(tree, path) : read_blob(tree, path);
	}
	if (error == 0) {
		error = check_depth(tree);
	}
	if (error != 0) {
		explain(path, error);
	} else if (is_overlay(tree)) {
		report_error("%s is an overlay, not a board's whole tree", path);
	} else {
		return tree;
	}
	free(tree);
	return NULL;
}
