#include "formats/notation.h"

namespace regard {
namespace {

TEST(Html, TagsFollowTheirWords) {
  EXPECT_EQ(
      translated("html",
                 "<p>a <em><b>red</b></em> <a href='/?a&amp;b' title=\"Our cars\">car</a></p>",
                 {"Nos \"autos\"", "une ‹2voiture› ‹0‹1rouge››"}),
      "<p>une <a href='/?a&amp;b' title=\"Nos &quot;autos&quot;\">voiture</a> "
      "<em><b>rouge</b></em></p>");
}

TEST(Html, ReadsTextAndAttributesButNotCode) {
  EXPECT_THAT(
      segments_in(
          "html",
          "<title>A &lt; B</title><meta name=Description content='Our shop'><meta name=robots "
          "content=all>"
          "<script>if (a<b) x='</p>no'</script><style>p{}</style><pre>no <b>no</b></pre>"
          "<p>Run <code>make <b>all</b></code>\n  now<img alt=Logo>"
          "<p translate=no title=no>no<span translate=yes>Yes</span>no<p lang=de>nein"
          "<p><input placeholder=Name value=no aria-label='Your name'><textarea>no</textarea>"),
      ElementsAre("A < B", "Our shop", "Logo", "Run ⟦\uFFFC⟧ now", "Yes", "Name", "Your name"));
}

TEST(Html, ReadsUntidyPages) {
  EXPECT_THAT(
      segments_in(
          "html",
          "<UL><LI>One <B>two<LI>Three</i> four</UL>5 < 6 & AT&T<b>a <i>b</b> c</i><a href="),
      ElementsAre("One two", "Three four", "5 < 6 & AT&T‹a b› c"));
}

TEST(Html, SplitsMenusAndAddressesButNotWrappedSentences) {
  EXPECT_THAT(
      segments_in("html",
                  "<a href=a>Home</a> | <a href=b>About us</a><hr>Mill Lane<br>Leeds<hr>"
                  "The ferry leaves the harbour at<br>\nthe usual time.<sup>2</sup> Be early."),
      ElementsAre("Home", "About us", "Mill Lane", "Leeds",
                  "The ferry leaves the harbour at the usual time. Be early."));
}

TEST(Html, UpdatesLanguageAndCharset) {
  EXPECT_EQ(translated("html",
                       "<?xml version='1.0' encoding='latin1'?><meta http-equiv=Content-Type "
                       "content='text/html; charset=latin1'>",
                       {}),
            "<?xml version='1.0' encoding='utf-8'?><meta http-equiv=Content-Type "
            "content='text/html; charset=utf-8'>");
  EXPECT_EQ(translated("html", "<html lang=en-GB><meta charset=windows-1252><img alt=Door>",
                       {"La porte"}),
            "<html lang=fr><meta charset=utf-8><img alt=\"La porte\">");
}

TEST(Html, DeclaresACharsetWhereThePageHasNone) {
  EXPECT_EQ(translated("html", "<!doctype html><html <?php a(); ?>>", {}),
            "<!doctype html><html <?php a(); ?>>");
  EXPECT_EQ(translated("html", "<!DOCTYPE html>\n<html lang=en><head>\n<p>Tea", {"Chá"}, "pt-BR"),
            "<!DOCTYPE html>\n<html lang=pt-BR><head><meta charset=\"utf-8\"/>\n<p>Chá");
}

TEST(Html, EndsCommentsAndScriptsWhereABrowserDoes) {
  EXPECT_THAT(segments_in("html",
                          "<script><!-- w('<script>a</script>'); m = 'no'; //--></script>One"
                          "<p><!-- no --!>Two<p class='a\nnotranslate'>no"),
              ElementsAre("One", "Two"));
}

TEST(Html, EscapesNewWordsAndKeepsTheSpellingOfOld) {
  EXPECT_EQ(translated("html", "AT&T caf&eacute; opens", {"<script> café AT&T &lt;"}),
            "&lt;script&gt; caf&eacute; AT&T &amp;lt;");
}

TEST(Html, NeverPutsALinkInsideAnother) {
  EXPECT_EQ(translated("html", "See <a href=a>the guide</a> or <a href=b><code>x</code></a>",
                       {"Voir ‹le ⟦x⟧ guide›"}),
            "Voir le <a href=b><code>x</code></a><a href=a> guide</a>");
}

}  // namespace
}  // namespace regard
