#ifndef TESTS_IMAGES_CASES_H
#define TESTS_IMAGES_CASES_H

#define IMAGE_CASES(X)                                                                             \
    X(every_datatype_in_both_byte_orders)                                                          \
    X(a_slope_of_zero_or_nan_is_no_scaling)                                                        \
    X(a_slope_and_an_intercept_keep_every_digit)                                                   \
    X(the_sform_wins_and_the_note_says_so)                                                         \
    X(the_repetition_time_follows_its_unit)                                                        \
    X(the_content_counts_and_not_the_ending)                                                       \
    X(a_pair_is_not_mixed_with_its_namesake)                                                       \
    X(a_gzipped_file_may_be_as_long_as_its_content)                                                \
    X(bad_headers_are_refused)                                                                     \
    X(what_is_no_image_is_refused)                                                                 \
    X(damaged_gzip_data_are_refused)                                                               \
    X(every_format_gives_the_same_rows_on_any_budget)                                              \
    X(an_image_larger_than_the_budget_spills)                                                      \
    X(a_compressed_image_that_fits_is_read_once)                                                   \
    X(a_minc_image_is_refused)                                                                     \
    X(runs_share_the_voxels_that_any_of_them_has)                                                  \
    X(a_dataset_of_rows_takes_a_vector_as_its_mask)                                                \
    X(a_team_inflates_every_kind_of_gzip_stream)                                                   \
    X(a_team_notices_damage_anywhere)                                                              \
    X(any_team_deflates_to_the_same_single_member)                                                 \
    X(noise_fits_the_teams_buffers)                                                                \
    X(a_team_stops_at_its_receivers_failure)                                                       \
    X(many_threads_give_the_same_rows)                                                             \
    X(a_mask_may_be_off_by_rounding_but_not_by_a_voxel)                                            \
    X(a_label_outside_the_mask_keeps_its_row)                                                      \
    X(an_atlas_is_resampled_only_on_request)                                                       \
    X(seeds_are_found_by_index_and_by_millimetres)                                                 \
    X(a_dlabel_is_matched_by_vertex_and_voxel)                                                     \
    X(other_meshes_and_bad_xml_are_refused)                                                        \
    X(rows_return_to_their_voxels_with_the_same_header)

#define DECLARE_CASE(name) void name(void);
IMAGE_CASES(DECLARE_CASE)

#endif
