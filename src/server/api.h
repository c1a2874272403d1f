// LibreTranslate's API, and the page. docs/server.md is the manual.
#pragma once

#include "server/downloads.h"
#include "server/translators.h"

namespace regard {

class Api {
 public:
  // With an empty key, none is asked for.
  Api(Translators& translators, std::string key)
      : translators_(translators), key_(std::move(key)) {}

  std::vector<Route> routes();
  bool awaits_a_client() const { return downloads_.has_fresh(); }

 private:
  HttpAnswer translate(HttpCall call, const std::stop_token& stop);
  HttpAnswer translate_file(HttpCall call, const std::stop_token& stop);
  HttpAnswer download_file(const HttpCall& call);
  HttpAnswer detect(HttpCall call) const;
  HttpAnswer explore(HttpCall call, const std::stop_token& stop);
  HttpAnswer languages() const;
  HttpAnswer settings() const;

  Parameters authorised(HttpCall& call) const;
  // `text` is what source=auto goes by.
  Translator translator_for(const Parameters& parameters, std::string_view text,
                            int alternatives = 0);

  Translators& translators_;
  std::string key_;
  Downloads downloads_;
  std::atomic<std::size_t> lines_in_work_ = 0;
};

}  // namespace regard
